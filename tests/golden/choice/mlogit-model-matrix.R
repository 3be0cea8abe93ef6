library(mlogit)
set.seed(21)
n <- 300
d <- data.frame(price.A = runif(n, 1, 3), price.B = runif(n, 1, 3), price.C = runif(n, 1, 3), age = rnorm(n), sex = factor(sample(c("f", "m"), n, TRUE)))
d$brand <- c("A", "B", "C")[max.col(-1.5 * as.matrix(d[1:3]) + cbind(0, d$age, 0.3) - log(-log(matrix(runif(3 * n), n))))]
x <- dfidx(d, varying = 1:3, choice = "brand")
m <- mlogit(brand ~ price | age + sex, x)
round(coef(summary(m)), 3)
round(logLik(m), 3)
round(confint(m), 2)
m$freq
round(summary(m)$mfR2, 4)
m2 <- mlogit(brand ~ price, x, alt.subset = c("A", "B"))
round(coef(m2), 3)
round(coef(update(m, . ~ . | . - sex)), 3)
head(model.matrix(m), 3)
