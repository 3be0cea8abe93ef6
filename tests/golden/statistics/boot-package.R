library(boot); set.seed(1)
cv.glm(mtcars, glm(mpg ~ wt, data = mtcars), K = 5)$delta; cv.glm(mtcars, glm(mpg ~ poly(hp, 2), data = mtcars))$delta
cv.glm(mtcars, glm(am ~ qsec, binomial, mtcars), function(r, p) mean(abs(r - p) > 0.5), K = 10)[c("K", "delta")]
b <- boot(mtcars, function(d, i) coef(lm(mpg ~ wt, d, subset = i)), R = 200); b
boot.ci(b, type = c("norm", "basic", "perc")); boot.ci(b, 0.9, "perc", index = 2); boot.ci(b, type = "basic")$basic
boot.ci(boot(cars, function(d, i) cor(d[i, ])[2], 500), type = c("norm", "perc")); boot.ci(boot(rivers, function(d, i) mean(d[i]), 500), type = "perc")
