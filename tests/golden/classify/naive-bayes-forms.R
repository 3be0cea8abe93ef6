# Naive Bayes from a table of counts, from x and y, and with missing values
library(e1071)
m <- naiveBayes(Survived ~ ., data = Titanic)
m
head(predict(m, as.data.frame(Titanic), type = "raw"), 3)
n <- naiveBayes(iris[, -5], iris[, 5])
n$apriori
n$tables$Petal.Width
table(predict(n, iris), iris[, 5])
air <- transform(airquality, hot = Temp > 80, Month = factor(Month))
a <- naiveBayes(hot ~ Ozone + Month, air, laplace = 1)
round(predict(a, air[4:6, ], type = "raw"), 4)
naivebayes::multinomial_naive_bayes(cbind(a = c(3, 2, 0, 1), b = c(0, 1, 4, 2)), factor(c("x", "x", "y", "y")))
