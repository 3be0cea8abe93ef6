pdf(NULL)
print(boxplot(mpg ~ cyl, mtcars))
boxplot(len ~ supp * dose, ToothGrowth, subset = dose > 0.5, plot = FALSE)
str(boxplot(Ozone ~ Month, airquality, range = 1))
boxplot(iris[1:4], plot = FALSE)$out
boxplot(c(a = 1, b = 2, c = 3, d = 2, e = 40), plot = FALSE)$out
boxplot(1:5, c(2, 9, 4), names = c("u", "v"), plot = FALSE)$names
boxplot(matrix(1:12, 4), plot = FALSE)$stats
boxplot(mpg ~ factor(cyl, c(4, 5, 6)), mtcars, plot = FALSE)$n
print(plot(iris$Species, iris$Petal.Width)$n)
counts <- table(mtcars$am, mtcars$gear)
print(barplot(counts))
print(barplot(counts, beside = TRUE, legend = TRUE))
print(barplot(counts, beside = TRUE, space = c(0.1, 2), horiz = TRUE))
print(barplot(c(a = 1, b = -2, c = NA), width = 1:3, space = 0.5))
print(barplot(table(mtcars$cyl)))
print(barplot(tapply(mtcars$mpg, mtcars$cyl, mean)))
barplot(1:4, plot = FALSE)
print(plot(iris$Species))
print(barplot(y ~ g, data.frame(g = c("a", "b"), y = 2:3)))
tryCatch(barplot(mtcars), error = conditionMessage)
tryCatch(barplot(1:3, names.arg = c("a", "b")), error = conditionMessage)
tryCatch(pie(c(1, -1)), error = conditionMessage)
dev.off()
