# Three classes, and the parts of a fitted tree
library(rpart)
set.seed(123)
rows <- sample(150, 105)
fit <- rpart(Species ~ ., iris[rows, ])
summary(fit)
head(predict(fit, iris[-rows, ], type = "prob"), 3)
head(predict(fit, iris[-rows, ], type = "matrix"), 3)
fit$frame
fit$splits
path.rpart(fit, nodes = c(2, 7))
labels(fit)
names(fit)
unlist(fit$control)
fit$parms
