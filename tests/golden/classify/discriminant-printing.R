# Printed fits, dummies, priors and leave-one-out for both rules
library(MASS)
titanic <- read.csv("titanic.csv")
m <- lda(survived ~ gender + age + factor(pclass), data = titanic)
m
predict(m, data.frame(gender = "female", age = 30, pclass = 2))
lda(Species ~ ., iris, prior = c(1, 1, 1) / 3)
lda(as.matrix(iris[1:2]), iris$Species)
round(qda(Species ~ ., iris, CV = TRUE)$posterior[c(69, 71, 84), ], 5)
round(lda(cyl ~ wt + hp, mtcars, CV = TRUE)$posterior[1:4, ], 5)
round(predict(qda(iris[1:4], iris$Species), iris[c(71, 134), 1:4], prior = c(0.2, 0.3, 0.5))$posterior, 5)
round(predict(lda(cyl ~ wt + hp, mtcars, method = "mle"), dimen = 1)$posterior[1:2, ], 5)
set.seed(1); invisible(predict(lda(Species ~ ., iris))); runif(1)
