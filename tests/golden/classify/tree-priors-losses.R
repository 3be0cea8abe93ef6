# Priors, losses and case weights
library(rpart)
titanic <- read.csv("titanic.csv", stringsAsFactors = TRUE)
set.seed(12)
fit <- rpart(survived ~ gender + age + fare + embarked, titanic, method = "class", parms = list(prior = c(0.35, 0.65), split = "information"))
summary(fit, cp = 0.05)
costly <- rpart(survived ~ gender + age + pclass, titanic, method = "class", parms = list(loss = matrix(c(0, 1, 3, 0), byrow = TRUE, nrow = 2)))
costly
table(residuals(costly))
rpart(survived ~ gender + age, titanic, weights = pclass, subset = age > 10, method = "class")
