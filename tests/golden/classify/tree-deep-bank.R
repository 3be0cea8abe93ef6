# The deepest tree, cross-validated and pruned
library(rpart); library(rpart.plot)
bank <- read.csv("UniversalBank.csv")[, -c(1, 6)]
set.seed(1)
train <- bank[sample(5000, 3000), ]
cv <- rpart(PersonalLoan ~ ., data = train, method = "class", cp = 0.00001, minsplit = 1, xval = 5)
length(cv$frame$var[cv$frame$var == "<leaf>"])
printcp(cv)
pruned <- prune(cv, cp = cv$cptable[which.min(cv$cptable[, "xerror"]), "CP"])
rpart.rules(pruned, cover = TRUE)
pruned$variable.importance
