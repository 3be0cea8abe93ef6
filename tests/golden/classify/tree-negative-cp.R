library(rpart)
set.seed(1)
fit <- rpart(Acceptance ~ Fat + Salt, read.csv("TinyData.csv"))
fit
printcp(fit)
summary(fit)
predict(fit, type = "class")
deep <- rpart(Ownership ~ ., read.csv("RidingMowers.csv"), cp = -1, minsplit = 1, xval = 0)
deep
deep$cptable
caret::varImp(deep)
