# The ways in which students spell a sample or a test
set.seed(31415)
for (i in 1:3) print(sample(6, 1))
class(sample(6, 1)); sample(1:nrow(iris), size = 0.05 * nrow(iris), rep = F)
sample(as.Date("2021-01-01") + 0:30, 3); sample(table(mtcars$cyl)); sample(0); sample(10, 0)
t.test(mtcars["mpg"])
t.test(data = ToothGrowth, len ~ supp)$p.value
t.test(log(Ozone) ~ Month, airquality, subset = Month %in% c(5, 8))
oneway.test(len ~ supp * dose, ToothGrowth)
chisq.test(data.frame(a = c(20, 30), b = c(25, 15)))
fisher.test(matrix(c(5, 0, 0, 5), 2))
fisher.test(table(mtcars$cyl, mtcars$carb))$p.value
ks.test(rnorm(150), runif(100))
optimize(function(x) -x^2 + 4 * x, interval = c(0, 5), maximum = TRUE)
integrate(function(x) x * dnorm(x, 3), -Inf, Inf)
