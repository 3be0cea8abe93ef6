# Heating systems, and a subsidy for heat pumps
library(mlogit)
set.seed(12); n <- 160
h <- data.frame(idcase = 1:n, ic.gc = rnorm(n, 780, 110), ic.ec = rnorm(n, 820, 120), ic.hp = rnorm(n, 1000, 150), oc.gc = rnorm(n, 170, 25), oc.ec = rnorm(n, 400, 70), oc.hp = rnorm(n, 220, 30), rooms = sample(2:7, n, TRUE))
h$depvar <- c("gc", "ec", "hp")[max.col(-0.005 * h[2:4] - 0.006 * h[5:7] - log(-log(runif(3 * n))))]
H <- dfidx(h, choice = "depvar", varying = c(2:7))
m <- mlogit(depvar ~ ic + oc | 0, H); summary(m)
coef(m)["oc"] / coef(m)["ic"]
mc <- mlogit(depvar ~ I(ic + oc / 0.12) | rooms, H, reflevel = "hp"); summary(mc)
X <- H; X[idx(X, 2) == "hp", "ic"] <- 0.9 * X[idx(X, 2) == "hp", "ic"]
round(apply(predict(mc, newdata = X), 2, mean), 4)
