library(caret)
set.seed(7)
createDataPartition(mtcars$mpg, p = 0.5, times = 2)
head(createDataPartition(iris$Species, p = 0.7, list = FALSE))
pp <- preProcess(airquality, method = c("medianImpute", "range"))
pp
summary(predict(pp, airquality))
preProcess(iris, method = c("pca"), thresh = 0.9)
tab <- table(pred = iris$Sepal.Length > 5.8, truth = iris$Species == "virginica")
confusionMatrix(tab, positive = "TRUE", mode = "everything")
confusionMatrix(tab, prevalence = 0.1)$byClass
as.matrix(confusionMatrix(tab), what = "classes")
set.seed(1)
table(caTools::sample.split(mtcars$am, SplitRatio = 2 / 3), mtcars$am)
