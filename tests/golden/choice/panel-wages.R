# Wages by worker, with text identifiers, shuffled rows, a factor and missing values
library(plm)
set.seed(4)
d <- expand.grid(year = 2001:2005, worker = paste0("w", 1:30), stringsAsFactors = FALSE)
d$female <- rep(rbinom(30, 1, 0.5), each = 5)
d$union <- sample(c("no", "yes"), 150, TRUE)
d$exper <- round(runif(150, 1, 20))
d$wage <- exp(2 + 0.03 * d$exper - 0.2 * d$female + rep(rnorm(30, sd = 0.3), each = 5) + rnorm(150, sd = 0.1))
d$wage[c(7, 40)] <- NA
d <- d[sample(150), ]
fe <- plm(log(wage) ~ exper + I(exper^2) + union + female + factor(year), d, index = c("worker", "year"))
summary(fe)
re <- update(fe, . ~ . - factor(year), model = "random")
summary(re)
phtest(fe, re)
nobs(fe)
summary(fe)$r.squared
round(coef(summary(re)), 4)
head(fixef(fe))
coef(plm(log(wage) ~ exper, d, index = c("worker", "year"), subset = female == 1))
summary(plm(wage ~ exper - 1, d, index = c("worker", "year"), model = "pooling"))
