library(caret)
b <- head(read.csv("UniversalBank.csv"), 900); b$loan <- factor(b$PersonalLoan, labels = c("No", "Yes"))
set.seed(100)
i <- createDataPartition(b$loan, p = 0.75, list = FALSE)
control <- trainControl(method = "cv", number = 5, classProbs = TRUE, summaryFunction = twoClassSummary)
m <- train(loan ~ Age + Income + CCAvg + Mortgage, data = b[i, ], method = "knn", preProc = c("center", "scale"), tuneLength = 4, trControl = control, metric = "ROC")
m
confusionMatrix(predict(m, newdata = b[-i, ]), b$loan[-i], positive = "Yes")
