library(caret)
m <- read.csv("RidingMowers.csv", stringsAsFactors = TRUE)
set.seed(9)
f <- train(Ownership ~ ., m, method = "qda", trControl = trainControl("cv", 4, savePredictions = "final", classProbs = TRUE))
f
head(f$pred)
head(predict(f, m, type = "prob"))
set.seed(9)
k <- train(Ownership ~ ., m, method = "knn", preProcess = "range", tuneLength = 2, trControl = trainControl("LGOCV", p = 0.8, number = 5))
k
k$finalModel
varImp(k)
f$control$index
