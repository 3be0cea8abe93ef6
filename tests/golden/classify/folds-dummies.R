# Folds, numeric partitions, dummies and other preprocessing
library(caret)
toyota <- read.csv("ToyotaCorolla.csv")
set.seed(9)
rows <- createDataPartition(toyota$Price, p = 0.8)[[1]]
c(length(rows), head(rows))
str(createFolds(toyota$Price, k = 10))
table(createFolds(iris$Species, 4, list = FALSE))
str(createResample(1:8, 2))
toyota$Fuel_Type <- factor(toyota$Fuel_Type)
dv <- dummyVars(Price ~ KM + Fuel_Type, toyota)
dv
head(predict(dv, toyota), 2)
head(data.frame(predict(dummyVars(" ~ .", iris, fullRank = TRUE), newdata = iris)), 2)
p <- preProcess(airquality, c("medianImpute", "range"))
p
head(predict(p, airquality))
p <- preProcess(iris, "pca")
p
head(predict(p, iris), 2)
nearZeroVar(data.frame(a = c(rep(0, 99), 1), b = 1:100, c = 1), saveMetrics = TRUE)
set.seed(2); which(caTools::sample.split(mtcars$mpg, 0.8))
