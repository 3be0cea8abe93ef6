# str of every kind of value.
day <- as.Date("2020-01-01") + 0:9; time <- as.POSIXct("2020-01-01 10:00", tz = "UTC") + 0:9
str(list(a = 1, b = 1:3, c = c(1.5, NA), d = "a", e = letters, f = NULL, g = list(), h = list(x = 1, list(y = 2)),
  j = function(x, y = 2) 1, k = quote(a), l = quote(a + b), m = y ~ x, n = expression(1, a), o = globalenv(),
  p = factor(letters), q = day, r = time, s = as.difftime(1:3, units = "days"), t = matrix(1:6, 2), u = c(a = 1, b = 2),
  v = table(c(1, 1, 2)), w = I(1:3), x = iris, y = array(1:24 / 7, 2:4), z = c(TRUE, NA)))
for (x in list(1:100, 1:100 + 0, 1:100 / 7, 1:100 * 1000, 1:100 * 1001, rep(TRUE, 20), letters, month.name, character(), NULL,
  numeric(), factor(NULL), NA, NA_character_, factor(NA), c(1e10, 1e-10, 123456.789), c(1:9, 1.23456, 1), c(Inf, 1:20), 1:10, 1:11,
  1e5, 100000L, 123456.789, c(0.00001, 1), c(1.1, 2.25, NaN), c("a\n", NA, '"'), strrep("a", 200), day, day[1], day[0], time,
  mtcars, airquality, iris[0, ], iris[1, ], data.frame(), na.omit(airquality), summary(1:3), xtabs(~ cyl + am, mtcars),
  structure(1:3, class = "foo"), structure(list(a = 1), class = "foo"), structure(c(a = 1.5), class = c("foo", "bar"), u = "m"),
  structure(list(), class = "foo"), structure(function(x) 1, class = "foo"), matrix(list(1, 2), 1), setNames(list(), character()),
  matrix("a", 1), matrix(0, 0, 2), array(1:3, 3), quote((a)), quote({ a; b }), quote(x <- 1), scale(1:3), I(list(1, 2)),
  factor(c(a = "x", b = "y")), matrix(letters, 2), structure(letters, class = "u"), setNames(letters, LETTERS), cut(1:10, 3),
  addNA(factor(c(1, NA))), ordered(month.name), expression(a, b, c, d, e), as.POSIXlt("2020-01-01", tz = "UTC"),
  structure(iris[1:2, 1:2], class = c("tbl", "data.frame"), foo = 1), split(iris[1:2], iris$Species), function(x, ...) 1)) str(x)
for (k in 1:5) str(factor(strrep(letters[1:7], k)))
for (k in 1:6) str(factor(1:k))
for (k in 1:12) str(rep(strrep("a", k), 30))
d <- data.frame(s = month.name[1:10], day, time, l = TRUE); d$m <- matrix(1:20, 10); d$d <- data.frame(x = 1:10); str(d)
x <- data.frame(a = 1:2); x$b <- structure(1:2, u = c(1, 2)); x$l <- list(1:2, letters); x$s <- scale(1:2); str(x)
str(list(1, list(2, list(3))), max.level = 1); str(iris, vec.len = 1); str(iris, max.level = 0); str(1:3, give.head = FALSE)
str(as.list(1:5), list.len = 2); str(pi, digits.d = 5); str(list(a = 1), no.list = TRUE); str(1:3, give.length = FALSE)
str(c(a = 1), give.attr = FALSE); str(list(a = 1, bbb = 2), comp.str = "@", indent.str = "--"); str(day, vec.len = 3)
str(strrep("a", 50), nchar.max = 20); str(letters, vec.len = 2); str(letters, width = 40); str(list(iris), max.level = 1)
str(iris, strict.width = "cut", width = 40); str(iris, strict.width = "wrap", width = 40)
e <- new.env(); e$a <- 1; e$bb <- list(x = 1, y = list(2)); e$d <- iris[1:2]; e$f <- function(x) x; e$m <- c(a = 1); ls.str(e)
