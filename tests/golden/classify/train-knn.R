# Tuning k by cross-validation, with scaling learnt in each fold
library(caret)
set.seed(1)
m <- train(Species ~ ., iris, method = "knn", trControl = trainControl("cv", 3), preProcess = c("center", "scale"))
m
m$results
m$resample
m$bestTune
runif(1)
confusionMatrix(m)
varImp(m)
m$finalModel
head(predict(m, iris[c(1, 71, 120), ], type = "prob"))
