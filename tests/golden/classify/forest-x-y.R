# A forest from x and y, with a test set and filled gaps
library(randomForest)
air <- na.roughfix(airquality)
summary(air$Ozone)
set.seed(2)
rf <- randomForest(x = air[1:100, -1], y = air$Ozone[1:100], xtest = air[101:153, -1], ytest = air$Ozone[101:153], ntree = 50)
names(rf); names(rf$test)
is.null(rf$forest)
dropped <- randomForest(Ozone ~ ., airquality, na.action = na.omit, mtry = 3, maxnodes = 6, ntree = 40)
length(dropped$predicted); max(treesize(dropped)); names(dropped)
filled <- randomForest(Ozone ~ ., airquality, na.action = na.roughfix, ntree = 10, importance = TRUE)
length(filled$y); colnames(filled$importance)
tryCatch(randomForest(Ozone ~ ., airquality), error = function(e) conditionMessage(e))
summary(randomForest(Species ~ ., iris, ntree = 10))[c("err.rate", "votes", "classes"), ]
