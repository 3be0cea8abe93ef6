library(neuralnet); d <- as.data.frame(scale(women)); set.seed(21); nn <- neuralnet(weight ~ height, d, hidden = 2)
round(nn$result.matrix, 3); round(compute(nn, d["height"])$net.result[1:4], 3); round(compute(nn, d[1:2, 1, drop = FALSE])$neurons[[1]], 3)
