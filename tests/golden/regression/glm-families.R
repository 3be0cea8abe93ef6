# Every family, unusual links, and profile intervals
glm(Ozone ~ Wind, Gamma, data = airquality)
summary(glm(Ozone ~ Wind + I(2 * Wind), quasipoisson, airquality, weights = Temp), correlation = TRUE)
summary(glm(mpg ~ wt, inverse.gaussian, mtcars))
summary(glm(mpg ~ wt, quasi(link = log, variance = "mu^2"), mtcars))
summary(glm(am ~ wt, binomial(cauchit), mtcars))
glm(am ~ 0 + wt, "quasibinomial", mtcars)
glm(carb ~ wt, poisson(sqrt), mtcars)
glm(mpg ~ wt, gaussian("log"), mtcars, weights = cyl)
glm(mpg ~ wt, quasi(power(1/3), "mu"), mtcars)
glm(am ~ wt, binomial, mtcars, control = list(trace = TRUE))$iter
confint(glm(am ~ wt + factor(cyl), binomial, mtcars))
confint(glm(mpg ~ wt, Gamma(log), mtcars), level = 0.9)
confint(glm(carb ~ wt, poisson, mtcars), 2)
