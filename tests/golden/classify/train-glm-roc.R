# Repeated cross-validation of a logit, judged by the area under the ROC curve
library(caret)
titanic <- read.csv("titanic.csv")
titanic$survived <- factor(titanic$survived, labels = c("died", "lived"))
control <- trainControl(method = "repeatedcv", number = 3, repeats = 2, classProbs = TRUE,
                        summaryFunction = twoClassSummary, savePredictions = TRUE)
set.seed(11)
m <- train(survived ~ age + gender + pclass, data = titanic, method = "glm", family = "binomial", metric = "ROC", trControl = control)
m
head(m$pred, 3)
m$resample
round(coef(m$finalModel), 4)
head(predict(m, titanic, type = "prob"), 3)
varImp(m, scale = FALSE)
