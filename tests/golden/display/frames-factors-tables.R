# Data frames, factors and tables.
d <- data.frame(a = c(1.5, NA), b = c("x\n", NA), f = factor(c("uu", NA)), d = as.Date(c("2024-03-01", NA)), l = c(NA, TRUE))
d; print(d, na.print = "-"); print(d, right = FALSE, row.names = FALSE); print(d, quote = TRUE); format(d)
print(d, row.names = c("p", "q")); d[0, ]; d[, 0]; d[1, 0]; data.frame(); d[c(1, NA), ]
print(head(mtcars), digits = 2); head(cbind(mtcars, mtcars), 3); print(iris, max = 12)
data.frame(big = c(1e10, 1), tiny = c(1e-10, 1), mixed = c(123456.789, 0.5), int = c(100000L, NA), nan = NaN)
format(data.frame(x = c(1234.5, 1), s = c("a", "bbb")), nsmall = 2, big.mark = ",")
format(data.frame(s = c("a", "bbb")), justify = "left"); format(data.frame(x = 1e6), scientific = FALSE)
n <- data.frame(a = 1:2); n$m <- matrix(c(1, 2.5, 30, 4), 2); n$s <- scale(1:2); n$l <- list(1:3, "a")
n$d <- data.frame(x = 1:2, y = c("a", "b")); n$k <- cbind(only = 1:2); n$i <- I(list(1:10, NULL)); n
aggregate(mpg ~ cyl, mtcars, function(x) c(mean = mean(x), n = length(x)))
format.money <- function(x, ...) paste0("$", unclass(x)); p <- data.frame(a = 1:2); p$m <- structure(1:2, class = "money"); p
data.frame(`a b` = 1, é = "日本", check.names = FALSE); data.frame(t = as.difftime(c(1.5, NA), units = "days"))
factor(character()); factor(NA); factor(character(), levels = "a"); ordered(character())
factor(month.name)[1]; ordered(month.name)[1]; factor(1:100)[1]; factor(c(a = "x", b = NA))
print(factor("a"), max.levels = 0); print(factor(letters), max.levels = 3); print(factor("a b"), quote = TRUE)
addNA(factor(NA)); structure(factor(1:2), foo = 1); f <- factor(1:4); dim(f) <- c(2, 2); f; cut(1:3, 2)
table(character()); table(character(), character()); print(table(1:2, 1:2), zero.print = ".")
prop.table(table(c(1, 2, 2), c(1, 2, 1))); as.table(matrix(c(1, NA, NaN, 1000.5), 2))
as.table(matrix(c("a", NA, "ccc", "d"), 2)); table(c(1, NA), useNA = "always")
table(c(1, NA), c(NA, 1), useNA = "always"); print(table(1:2) / 3, digits = 2); table(a = 1:2, b = 1:2, c = 1:2)
table(mtcars$mpg); xtabs(~ am + cyl, mtcars); addmargins(table(am = mtcars$am, vs = mtcars$vs)); table(1:2) * 1e5
