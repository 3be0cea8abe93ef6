library(caret)
set.seed(1)
a <- train(mpg ~ ., mtcars, method = "lm", preProcess = c("center", "scale", "pca"), trControl = trainControl("cv", 2))
b <- train(Species ~ ., iris, method = "naive_bayes", trControl = trainControl("cv", 2))
for (width in c(50, 63, 70, 79)) {
  options(width = width)
  print(a)
  print(b)
}
