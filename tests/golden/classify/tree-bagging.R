# Bagging by hand
library(rpart)
set.seed(8)
votes <- sapply(1:15, function(b) {
  rows <- sample(nrow(mtcars), replace = TRUE)
  predict(rpart(mpg ~ wt + hp, mtcars[rows, ], minsplit = 10, xval = 0), mtcars)
})
round(rowMeans(votes), 2)
fit <- rpart(mpg ~ log(hp) + factor(cyl) + wt, mtcars, minsplit = 8)
fit
update(fit, . ~ . - wt)
