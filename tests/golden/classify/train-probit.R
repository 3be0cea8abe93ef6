# A probit through train
library(caret)
t <- read.csv("titanic.csv"); t$survived <- factor(t$survived)
set.seed(10)
g <- train(survived ~ age + gender, data = t, method = "glm", family = binomial(link = "probit"), trControl = trainControl(method = "boot", number = 5))
g
g$results
summary(g)
g$finalModel
