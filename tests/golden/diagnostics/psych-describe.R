# Descriptive statistics
library(psych)
describe(iris)
describe(airquality$Ozone)
describe(read.csv("titanic.csv")[c("age", "fare", "gender")])
describe(mtcars[1:3], skew = FALSE)
describe(mtcars[1:2], IQR = TRUE, quant = c(0.1, 0.9))
describe(mtcars)[1:2, c("mean", "sd")]
describe(mtcars)$se
describeBy(mtcars[1:2], mtcars$am)
describeBy(iris$Petal.Width, group = iris$Species)
