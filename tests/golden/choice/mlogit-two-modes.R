# Wide data with two alternatives
library(mlogit)
set.seed(3)
n <- 200
w <- data.frame(id = 1:n, cost_car = runif(n, 3, 9), cost_bus = runif(n, 1, 4), time_car = runif(n, 10, 40), time_bus = runif(n, 20, 60), age = sample(18:70, n, TRUE))
w$mode <- factor(ifelse(runif(n) < plogis(0.5 - 0.3 * (w$cost_car - w$cost_bus) - 0.05 * (w$time_car - w$time_bus)), "car", "bus"))
L <- mlogit.data(w, choice = "mode", shape = "wide", varying = 2:5, sep = "_")
head(L)
m <- mlogit(mode ~ cost + time | age, L)
summary(m)
apply(fitted(m, outcome = FALSE), 2, mean)
coef(m)[-1] / coef(m)["cost"]
logLik(m); m$freq
table(colnames(m$probabilities)[max.col(m$probabilities)], w$mode)
round(head(predict(m, newdata = L)), 3)
