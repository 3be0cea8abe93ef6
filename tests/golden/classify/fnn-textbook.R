# Normalising with caret, then FNN's neighbours for each k
library(caret)
library(FNN)
mowers <- read.csv("RidingMowers.csv")
mowers$Ownership <- factor(mowers$Ownership)
set.seed(111)
rows <- sample(row.names(mowers), 0.6 * dim(mowers)[1])
train.df <- mowers[rows, ]
valid.df <- mowers[setdiff(row.names(mowers), rows), ]
norm <- preProcess(train.df[, 1:2], method = c("center", "scale"))
train.df[, 1:2] <- predict(norm, train.df[, 1:2])
valid.df[, 1:2] <- predict(norm, valid.df[, 1:2])
nn <- knn(train.df[, 1:2], predict(norm, data.frame(Income = 60, Lot_Size = 20)), cl = train.df[, 3], k = 3, prob = TRUE)
nn
row.names(train.df)[attr(nn, "nn.index")]
for (i in 1:8) print(confusionMatrix(knn(train.df[, 1:2], valid.df[, 1:2], cl = train.df[, 3], k = i), valid.df[, 3])$overall[1])
knn.reg(mtcars[c("wt", "qsec")], y = mtcars$mpg, k = 3)
knn.reg(mtcars["wt"], data.frame(wt = c(2, 4.5)), mtcars$mpg, k = 4)
