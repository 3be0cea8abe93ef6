library(caret)
t <- read.csv("titanic.csv"); t$survived <- factor(t$survived, labels = c("No", "Yes"))
set.seed(100)
i <- createDataPartition(t$survived, p = 0.75, list = FALSE)
m <- train(survived ~ age + gender + pclass, data = t[i, ], method = "knn", preProc = c("center", "scale"), tuneLength = 4, trControl = trainControl(method = "cv", number = 5, classProbs = TRUE, summaryFunction = twoClassSummary), metric = "ROC")
m
p <- predict(m, newdata = t[-i, ])
confusionMatrix(p, t$survived[-i], positive = "Yes")
