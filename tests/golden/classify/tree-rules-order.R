# Predictors that are in equally many rules, and a share that is exactly 0.375
library(rpart); library(rpart.plot)
cars <- read.csv("ToyotaCorolla.csv", stringsAsFactors = TRUE)
cars$High <- factor(ifelse(cars$Price <= 10000, "No", "Yes"))
set.seed(2)
train <- sample(nrow(cars), 400)
rpart.rules(rpart(High ~ . - Price, cars, subset = train, cp = 0.005), style = "tall")
titanic <- read.csv("titanic.csv")
rpart.rules(rpart(survived ~ gender + age + pclass, titanic, method = "class", cp = 0.002))
