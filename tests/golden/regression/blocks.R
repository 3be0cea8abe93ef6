a <- aov(yield ~ block + N * P + K, npk); a; summary(a)
TukeyHSD(a, "N", conf.level = 0.9); coef(a)
summary.lm(aov(weight ~ group, PlantGrowth))
shapiro.test(residuals(a)); library(car); leveneTest(yield ~ N * P, npk)
