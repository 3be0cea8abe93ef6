# A multinomial model with given priors
library(naivebayes)
set.seed(2)
x <- matrix(sample(0:5, 120, TRUE), 30, dimnames = list(NULL, paste0("w", 1:4))); y <- factor(sample(c("a","b","c"), 30, TRUE))
m <- multinomial_naive_bayes(x, y, prior = c(.5, .25, .25))
summary(m)
m
head(predict(m, x, type = "prob"), 3); table(predict(m), y)
