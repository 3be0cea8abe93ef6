m <- lm(weight ~ height, women)
summary(m)$fstatistic
summary(m)$cov.unscaled
summary(m)$df
summary.aov(m)
m$call
m$terms
terms(m)
m$qr$rank
m$assign
variable.names(m); case.names(m); labels(m)
logLik(m, REML = TRUE)
