# step() reaches other models through their own drop1
library(nnet)
s <- step(multinom(factor(carb > 2) ~ mpg + wt + drat, mtcars, trace = FALSE), trace = 0)
s$call
s$anova$Step
