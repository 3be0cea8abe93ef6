library(naivebayes)
t <- read.csv("titanic.csv", stringsAsFactors = TRUE)
t$survived <- factor(t$survived); t$pclass <- factor(t$pclass)
nb <- naive_bayes(survived ~ gender + pclass + age, t, laplace = 1)
nb
summary(nb)
head(predict(nb, t[, c("gender", "pclass", "age")], type = "prob"))
