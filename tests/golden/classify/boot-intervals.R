library(boot)
set.seed(1)
b <- boot(mtcars$mpg, function(x, i) mean(x[i]), 999)
ci <- suppressWarnings(boot.ci(b))
ci
ci$bca
ci$basic
runif(1)
boot.ci(b, type = c("norm", "perc", "bca"))
boot.ci(b, type = c("basic", "bca"), conf = c(0.9, 0.95))
b <- boot(mtcars, function(d, i, f) coef(lm(f, d[i, ])), 60, f = mpg ~ wt)
suppressWarnings(boot.ci(b, index = 2))
plot(b, index = 2)
boot.ci(boot(1:5, function(x, i) 1, 20), type = "perc")
