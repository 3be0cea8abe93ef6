library(plm); data("Grunfeld"); f <- inv ~ value + capital
sapply(c("swar", "walhus", "amemiya", "nerlove"), function(k) coef(plm(f, Grunfeld, model = "random", random.method = k)))
summary(plm(f, Grunfeld, model = "pooling", subset = value > 500)); plmtest(f, Grunfeld, effect = "twoways", type = "ghm"); phtest(f, Grunfeld); pooltest(f, Grunfeld, model = "within"); pdwtest(plm(f, Grunfeld))
