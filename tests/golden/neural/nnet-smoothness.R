# More decay gives a smoother curve
library(nnet)
set.seed(8)
x <- seq(-2, 2, length.out = 60); y <- sin(2 * x) + rnorm(60, sd = 0.2)
for (k in c(0.01, 0.1, 1)) { f <- nnet(x, y, size = 4, decay = k, linout = TRUE, trace = FALSE, maxit = 1000); cat(k, round(mean(residuals(f)^2), 3), "\n") }
round(predict(f, matrix(c(0, 1))), 2)
g <- nnet(am ~ wt, mtcars, size = 0, skip = TRUE, entropy = TRUE, trace = FALSE, reltol = 1e-12); round(coef(g), 2); g
