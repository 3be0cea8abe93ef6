# Cross-validation by hand
library(caret)
set.seed(1)
folds <- createFolds(mtcars$mpg, k = 4)
folds
sapply(folds, function(i) RMSE(predict(lm(mpg ~ wt, mtcars[-i, ]), mtcars[i, ]), mtcars$mpg[i]))
createDataPartition(mtcars$am, p = .25, times = 2, list = FALSE)
pp <- preProcess(as.matrix(mtcars[1:3]), method = "scale"); pp; pp$std
head(predict(pp, as.matrix(mtcars[1:3])), 2)
createFolds(factor(rep(c("z","a"), 5), c("z","a")), 3, list = FALSE)
