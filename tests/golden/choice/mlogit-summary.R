# Three kinds of variable, marginal effects and a test of IIA
library(mlogit)
set.seed(19)
n <- 150
shop <- data.frame(price.A = runif(n, 2, 5), price.B = runif(n, 2, 5), price.C = runif(n, 1, 4),
                   ads.A = rnorm(n), ads.B = rnorm(n), ads.C = rnorm(n), income = rnorm(n, 5, 1.5),
                   city = sample(c("no", "yes"), n, TRUE))
shop$brand <- c("A", "B", "C")[apply(-shop[1:3] - log(-log(runif(3 * n))), 1, which.max)]
d <- dfidx(shop, shape = "wide", choice = "brand", varying = 1:6)
head(d, 4)
m <- mlogit(brand ~ price | income + city | ads, d)
m
summary(m)
summary(mlogit(brand ~ price | 0, d))
m <- mlogit(brand ~ price | income, d, reflevel = "B")
round(predict(m), 4)
round(effects(m, covariate = "income"), 4)
round(effects(m, covariate = "price", type = "rr"), 3)
round(effects(m, covariate = "price", type = "ar"), 3)
dearer <- d
dearer$price[idx(dearer, 2) == "A"] <- 1.1 * dearer$price[idx(dearer, 2) == "A"]
round(colMeans(predict(m, dearer)), 4)
round(coef(update(m, . ~ . | . - income)), 4)
round(coef(mlogit(brand ~ price - 1 | income, d)), 4)
round(coef(mlogit(brand ~ 0 | income, d)), 4)
hmftest(mlogit(brand ~ price, d), mlogit(brand ~ price, d, alt.subset = c("A", "C")))
round(confint(m), 3)
