library(naivebayes)
m <- naive_bayes(Species ~ ., iris, usekernel = TRUE)
round(predict(m, iris[c(1, 71, 134), 1:4], type = "prob"), 4)
tables(m, 1)
p <- naive_bayes(tension ~ wool + breaks, transform(warpbreaks, breaks = as.integer(breaks)), usepoisson = TRUE, laplace = 0.5, prior = c(.2, .3, .5))
p
head(predict(p, type = "prob"))
naive_bayes(mtcars[2:7], factor(mtcars$am))
