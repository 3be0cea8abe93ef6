library(neuralnet)
t <- na.omit(read.csv("titanic.csv")[, c("survived", "gendernum", "pclass", "siblingspouse")])
set.seed(77)
net <- neuralnet(survived ~ gendernum + pclass + siblingspouse, t, hidden = 2, threshold = 0.05, linear.output = FALSE)
round(net$result.matrix, 3)
summary(net)
net$model.list
net$call
r <- compute(net, t[1:3, 2:4])
lapply(r$neurons, round, 3)
round(head(net$generalized.weights[[1]]), 3)
