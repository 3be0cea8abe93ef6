# stepAIC on a logit with interactions and a lower scope
library(MASS)
titanic <- na.omit(read.csv("titanic.csv")[c("survived", "age", "gender", "pclass", "fare", "siblingspouse")])
m <- glm(survived ~ ., binomial, titanic)
s <- stepAIC(m, scope = list(upper = ~ .^2, lower = ~ fare), trace = FALSE)
s$anova
round(coef(s), 4)
s <- stepAIC(glm(breaks ~ wool * tension, poisson, warpbreaks), test = "Chisq")
formula(step(glm(mpg ~ wt + hp + qsec + drat, Gamma, mtcars), trace = 0))
step(lm(mpg ~ wt + drat, mtcars), scope = ~ wt * drat + hp, scale = 6, steps = 1)$anova
