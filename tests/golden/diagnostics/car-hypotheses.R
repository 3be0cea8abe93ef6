# Restrictions written in several ways
library(car)
m <- lm(log(mpg) ~ log(wt) + log(hp) + factor(cyl) + am:wt, mtcars)
linearHypothesis(m, "log(wt) + log(hp) = -1")
linearHypothesis(m, matchCoefs(m, "cyl"), white.adjust = "hc1")
linearHypothesis(m, c("factor(cyl)6 = factor(cyl)8", "-2*am:wt = 0.5"), test = "Chisq")
linearHypothesis(m, c(0, 1, -1, 0, 0, 0), 0.1)
linearHypothesis(m, "3*log(wt) + 2*log(hp) - factor(cyl)6 + am:wt = 0")$F
linearHypothesis(glm(am ~ wt + hp, binomial, mtcars), c("wt", "hp"))
