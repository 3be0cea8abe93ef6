a <- aov(breaks ~ wool * tension, warpbreaks); model.tables(a, "means"); model.tables(a); model.tables(aov(mpg ~ factor(cyl), mtcars), "means")
set.seed(1); head(simulate(lm(mpg ~ wt, mtcars), 2)); head(simulate(glm(am ~ wt, binomial, mtcars), seed = 2))
f <- glm.fit(cbind(a = 1, b = 1:6), c(1, 3, 2, 5, 8, 6), family = poisson()); f$coefficients; f$deviance; f$null.deviance; f$aic
