prop.test(c(120, 150), c(2400, 2380), alternative = "less", correct = FALSE)
power.prop.test(p1 = 0.05, p2 = 0.06, power = 0.8)
binom.test(14, 50, 0.2, conf.level = 0.9)
pairwise.prop.test(c(A = 120, B = 150, C = 190), c(2400, 2380, 2410))
fisher.test(matrix(c(8, 2, 3, 9), 2))$p.value
poisson.test(12, 2, r = 4)
