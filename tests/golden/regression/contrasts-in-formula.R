lm(breaks ~ C(tension, contr.treatment, base = 3), warpbreaks)
lm(breaks ~ C(tension, helmert) + C(wool), warpbreaks)
fit <- lm(breaks ~ C(tension, sum, 1), warpbreaks)
fit
logLik(lm(mpg ~ wt + hp, mtcars, weights = cyl), REML = TRUE)
