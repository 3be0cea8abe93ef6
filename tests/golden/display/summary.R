# summary of every kind of value.
day <- as.Date("2020-01-01") + c(0:9, NA)
for (x in list(c(1.5, 2, 1234567, NA), 1:10, c(TRUE, NA), "a", NULL, factor(c("a", NA)), numeric(), list(), list(1, 2), y ~ x,
  list(a = 1:1000, b = "a", c = iris, d = factor(1), e = NULL, f = sum), day, day[1:3], as.difftime(c(1:3, NA), units = "days"),
  as.POSIXct("2020-01-01 10:00", tz = "UTC") + c(1:50, NA), c(123456, 234567, 345678.9), c(0.00001234, 100), c(1e-10, 1e-9),
  c(1, Inf), c(-1, 1, 1e-17), c(0.001234, 5, 100000), c(0.01234, 5, 1000), c(0.0001234, 0.5, 9), c(1, rep(NA, 100000)),
  matrix(1:4, 2), array(1:8, c(2, 2, 2)), data.frame(), iris[0, ], iris, airquality, mtcars, I(1:3), quote(a),
  table(mtcars$cyl, mtcars$am), table(1:2), xtabs(~ vs + am, mtcars))) print(summary(x))
x <- data.frame(n = c(1:10 / 7, NA), day, ch = "a", l = c(TRUE, NA, rep(FALSE, 9)), f = factor(c(1:10, NA)),
  t = as.difftime(1:11, units = "days"), p = as.POSIXct("2020-01-01 10:00", tz = "UTC") + 1:11 * 1000)
summary(x); dput(summary(x[1:3])); summary(x, maxsum = 3); summary(iris[1:2], digits = 3); summary(iris[1:2], digits = 7)
summary(data.frame(a = c(123456, 234567, 345678.9), b = c(0.00001234, 100, 3), e = c(-1, 1, 1e-17), f = NA, g = NA_real_,
  a_very_long_name_for_a_column = 1, o = ordered(1:3), i = I(c("a", "b", "c"))))
d <- data.frame(a = 1:3); d$m <- matrix(c(1:5, NA) / 7, 3, dimnames = list(NULL, c("u", "vvv"))); summary(d)
summary(1:10 / 7, digits = 2); print(summary(1:10 / 7), digits = 7); summary(1:10, quantile.type = 1)
summary(factor(c(1:5, 5, 4)), maxsum = 3); summary(1:10)[2]; summary(1:10)[c(1, 4)]; summary(1:10)[["Mean"]]
round(summary(c(1.234, 5.678)), 1); format(summary(c(1, 10, NA))); dput(summary(1:3)); t(summary(1:3)); cbind(summary(1:3))
sapply(iris[1:2], summary); tapply(mtcars$mpg, mtcars$am, summary); lapply(iris[4:5], summary)
options(digits = 3); summary(c(1.23456, 700)); summary(iris[1]); options(digits = 10); summary(iris[1])
