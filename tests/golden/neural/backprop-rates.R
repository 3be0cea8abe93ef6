library(neuralnet); d <- data.frame(scale(cars))
for (lr in c(0.001, 0.005)) { set.seed(7); nn <- neuralnet(dist ~ speed, d, hidden = 1, algorithm = "backprop", learningrate = lr, threshold = 0.2); print(round(nn$result.matrix[c(1, 3), 1], 3)) }
lapply(predict(nn, d[1:2, ], all.units = TRUE), round, 3)
