library(plm); data(Grunfeld); g <- Grunfeld[-c(43, 25, 26, 90, 200), ]
for (e in c("individual","time","twoways")) for (m in c("swar","walhus","amemiya","nerlove")) {
  fit <- plm(inv ~ value + capital, g, model = "random", effect = e, random.method = m)
  print(ercomp(fit))
  print(coef(fit))
  print(r.squared(fit))
}
ranef(fit)
