# A user's predict method for regsubsets, as textbooks write it
library(leaps)
predict.regsubsets <- function(object, newdata, id, ...) {
  mat <- model.matrix(as.formula(object$call[[2]]), newdata)
  b <- coef(object, id = id)
  mat[, names(b)] %*% b
}
fit <- regsubsets(Fertility ~ ., data = swiss[1:35, ], nvmax = 5)
sapply(1:5, function(i) mean((swiss$Fertility[36:47] - predict(fit, swiss[36:47, ], i))^2))
