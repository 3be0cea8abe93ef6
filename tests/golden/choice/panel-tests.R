# Tests for effects, from models and from formulas
library(plm)
data("Grunfeld", package = "plm")
gaps <- Grunfeld[-c(3, 25, 26, 60, 199, 200), ]
pFtest(inv ~ value + capital, data = gaps, effect = "twoways")
pFtest(inv ~ value + capital, Grunfeld, effect = "time")
phtest(inv ~ value + capital, data = Grunfeld)
pool <- plm(inv ~ value + capital, gaps, model = "pooling")
for (type in c("honda", "bp", "kw", "ghm")) print(plmtest(pool, effect = "twoways", type = type))
plmtest(pool, c("time"), type = ("bp"))
plmtest(inv ~ value, data = Grunfeld, type = "bp")
