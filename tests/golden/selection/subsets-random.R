# The branch and bound must find what R's finds, among correlated columns
library(leaps)
set.seed(3)
for (i in 1:5) {
  x <- matrix(rnorm(40 * 14), 40) + 2 * rnorm(40)
  y <- x %*% rnorm(14, sd = 0.3) + rnorm(40)
  print(round(summary(regsubsets(x, y, nvmax = 3 * i, nbest = 1 + i %% 3))$rss, 4))
}
