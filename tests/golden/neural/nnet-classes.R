# Two classes from a formula, and three from matrices
library(nnet)
t <- read.csv("titanic.csv", stringsAsFactors = TRUE); t$age <- t$age / 80
set.seed(3); n <- nnet(factor(survived) ~ age + gender + pclass, t, size = 2, decay = 0.5, rang = 0.1, maxit = 200, trace = FALSE)
n; table(predict(n, t, type = "class"), t$survived); round(n$value, 2)
round(predict(n, data.frame(age = 0.3, gender = "male", pclass = 1:3)), 3)
set.seed(4); s <- nnet(iris[, 1:4], class.ind(iris$Species), size = 3, softmax = TRUE, decay = 0.2, maxit = 500, trace = FALSE); s; table(max.col(fitted(s)), iris$Species)
