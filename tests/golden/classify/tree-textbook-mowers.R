# A full tree for the riding mowers, with its rules
library(rpart); library(rpart.plot)
mower.df <- read.csv("RidingMowers.csv")
class.tree <- rpart(Ownership ~ ., data = mower.df, method = "class", control = rpart.control(minsplit = 0))
class.tree
rpart.rules(class.tree, extra = 4, cover = TRUE)
set.seed(4)
summary(rpart(Ownership ~ ., data = mower.df, minsplit = 7))
predict(class.tree, data.frame(Income = c(55, 90), Lot_Size = c(18, 22)), type = "class")
