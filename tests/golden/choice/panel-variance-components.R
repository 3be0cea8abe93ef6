# Ways to estimate the variances of random effects
library(plm)
data("Grunfeld", package = "plm")
f <- inv ~ value + capital
summary(plm(f, Grunfeld, model = "random", effect = "twoways"))
summary(plm(f, Grunfeld, model = "random", effect = "time"))
for (method in c("walhus", "amemiya", "nerlove")) {
  print(summary(plm(f, Grunfeld, model = "random", random.method = method)))
  print(ercomp(plm(f, Grunfeld, model = "random", effect = "twoways", random.method = method)))
}
round(ranef(plm(f, Grunfeld[-(3:9), ], model = "random")), 3)
round(ranef(plm(f, Grunfeld, model = "random", effect = "twoways", random.method = "amemiya")), 3)
