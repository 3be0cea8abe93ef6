# Influence measures, tiny and ill-conditioned fits, and the decomposition
g <- glm(am ~ wt + factor(cyl), binomial, mtcars)
m <- lm(mpg ~ wt + factor(cyl), mtcars, weights = hp, offset = qsec / 10)
for (fit in list(g, m)) {
  print(head(cbind(rstandard(fit), rstudent(fit), cooks.distance(fit), dffits(fit), covratio(fit)), 3))
  print(head(dfbetas(fit), 2))
}
e <- lm(Ozone ~ Wind, airquality, na.action = na.exclude)
head(cbind(hatvalues(e), rstandard(e), predict(e, interval = "confidence")))
influence.measures(lm(mpg ~ wt, mtcars[1:6, ]))
summary(m)
m$effects[1:6]
g$R
summary(lm(mpg ~ wt + hp, mtcars[1:5, ]), correlation = TRUE)
summary(lm(mpg ~ wt + hp, mtcars[2:4, ]))
summary(lm(mpg ~ 0, mtcars))
summary(lm(mpg ~ wt, mtcars, weights = am))
summary(lm(Employed ~ ., longley))
x <- seq(1, 40, length.out = 800)
y <- 1 + x + x^2 + x^3 + x^4 + x^5 + 1000 * sin(7 * x)
signif(coef(summary(lm(y ~ poly(x, 5, raw = TRUE))))[, 1:2], 6)
aliased <- lm(mpg ~ wt + twice, transform(mtcars, twice = 2 * wt))
predict(aliased, data.frame(wt = 1:2, twice = c(2, 5)))
