# The outputs of a text response are trained in alphabetical order, whichever row comes first
library(neuralnet)
d <- data.frame(scale(state.x77[, c(2, 3, 7)]), south = ifelse(state.region == "South", "south", "other"))
set.seed(15)
nn <- neuralnet(south ~ ., d, hidden = 2, linear.output = FALSE, threshold = 0.2)
lapply(nn$weights[[1]], round, 2)
table(max.col(predict(nn, d)), d$south)
