a <- anova(lm(mpg ~ wt + hp, mtcars))
a[1, ]
a[, 1:2]
a$"Sum Sq"
as.data.frame(a)
print(a, signif.stars = FALSE, digits = 3)
round(a, 2)
str(a)
summary(a)
anova(lm(mpg ~ wt + hp, mtcars), lm(mpg ~ wt, mtcars), lm(mpg ~ 1, mtcars), test = "Chisq")
