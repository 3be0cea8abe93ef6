mantelhaen.test(UCBAdmissions); mantelhaen.test(UCBAdmissions, alternative = "less", correct = FALSE); mantelhaen.test(HairEyeColor)
with(titanic <- read.csv("titanic.csv"), mantelhaen.test(gender, survived, pclass))
prop.trend.test(c(15, 12, 5), c(30, 35, 30))
