library(cluster)
t <- read.csv("titanic.csv", stringsAsFactors = TRUE)[seq(1, 300, 25), c("survived", "gender", "age", "pclass", "embarked")]
t$pclass <- ordered(t$pclass)
d <- daisy(t, metric = "gower", type = list(asymm = 1), weights = c(1, 1, 2, 1, 1))
d
summary(d)
pam(d, 2, diss = TRUE)
a <- agnes(d, method = "complete")
a
summary(a)
