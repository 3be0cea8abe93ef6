library(caret); library(rpart)
t <- read.csv("titanic.csv"); t$survived <- factor(t$survived)
set.seed(2)
m <- train(survived ~ age + gender + pclass, t, method = "rpart", control = rpart.control(minsplit = 60, maxdepth = 4), tuneLength = 4, trControl = trainControl("cv", 4))
m$results
m$finalModel
