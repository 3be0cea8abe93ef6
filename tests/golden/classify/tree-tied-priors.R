# Small nodes have many equally good splits, and rounding ranks them
library(rpart)
for (seed in 1:4) {
  set.seed(seed)
  d <- data.frame(matrix(rnorm(200), 40))
  d$y <- factor(d$X1 + rnorm(40) > 0)
  for (parms in list(list(prior = c(0.3, 0.7)), list(loss = matrix(c(0, 1, 3, 0), 2)))) {
    fit <- rpart(y ~ ., d, minsplit = 6, xval = 0, parms = parms)
    cat(rownames(fit$splits), fill = 80)
  }
}
