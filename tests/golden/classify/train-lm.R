# Bootstrapped error of a regression with a factor
library(caret)
cars <- transform(mtcars, cyl = factor(cyl))
set.seed(7)
m <- train(mpg ~ wt + cyl + hp, data = cars, method = "lm")
print(m)
m$results
summary(m)
varImp(m)
head(predict(m, cars), 3)
getTrainPerf(m)
postResample(predict(m), cars$mpg)
c(RMSE(fitted(m), cars$mpg), MAE(fitted(m), cars$mpg), R2(fitted(m), cars$mpg))
