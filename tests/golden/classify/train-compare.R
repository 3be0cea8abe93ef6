# Three classifiers on the same folds
library(caret)
control <- trainControl(method = "cv", number = 4)
set.seed(7); a <- train(Species ~ ., data = iris, method = "lda", metric = "Accuracy", trControl = control)
set.seed(7); b <- train(Species ~ ., data = iris, method = "rpart", metric = "Accuracy", trControl = control)
set.seed(7); k <- train(iris[1:4], iris$Species, method = "knn", tuneGrid = expand.grid(k = c(2, 4, 10)), trControl = control)
a
b
k
summary(resamples(list(lda = a, cart = b, knn = k)))
