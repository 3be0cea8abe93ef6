# A partial list of limits, infinite new values, and trees that have no split
library(rpart)
set.seed(1)
fit <- rpart(dist ~ speed, cars, control = list(minsplit = 4, cp = 0.02))
fit$control$minbucket
fit
predict(fit, data.frame(speed = c(-Inf, NA, Inf)))
prune(fit, cp = 5)$variable.importance
names(rpart(dist ~ speed, cars, cp = 5))
rpart(dist ~ speed + unknown, transform(cars, unknown = NA))
