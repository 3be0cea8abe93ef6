library(neuralnet); d <- read.csv("TinyData.csv"); d$like <- d$Acceptance == "like"; d$dislike <- !d$like
set.seed(9); nn <- neuralnet(like + dislike ~ Salt + Fat, d, linear.output = FALSE, hidden = 2); round(prediction(nn)$rep1, 3)
w <- nn$weights[[1]]; h <- plogis(c(1, 0.9, 0.2) %*% w[[1]]); round(plogis(c(1, h) %*% w[[2]]), 3)
caret::confusionMatrix(factor(predict(nn, d)[, 1] > 0.5), factor(d$like))$table
