# Choosing a tree's complexity on a stratified partition
library(caret)
bank <- read.csv("UniversalBank.csv")[1:1500, ]
bank$PersonalLoan <- factor(bank$PersonalLoan, labels = c("no", "yes"))
set.seed(42)
rows <- createDataPartition(bank$PersonalLoan, p = 0.7, list = FALSE)
m <- train(PersonalLoan ~ Income + Family + CCAvg + Education + Age, data = bank[rows, ], method = "rpart",
           trControl = trainControl(method = "cv", number = 5), tuneLength = 4)
m
m$finalModel
varImp(m)
confusionMatrix(predict(m, bank[-rows, ]), bank$PersonalLoan[-rows], positive = "yes", mode = "everything")
sample(10)
