library(lmtest); library(sandwich); d <- read.csv("titanic.csv"); m <- lm(survived ~ gender + age + factor(pclass), d)
coeftest(m, vcov = vcovHC, type = "HC0"); coefci(m, vcov. = vcovHC(m, "HC2")); range(fitted(m))
waldtest(m, . ~ . - factor(pclass), vcov = vcovHC(m)); resettest(m, type = "fitted")
coeftest(m, vcov = vcovCL(m, cluster = d$pclass))
