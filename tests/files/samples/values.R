# GNU R 4.5 saved `vals` as from-r.rds and from-r-ascii.rds, and both objects as from-r.RData (with
# xz). from-r-closure.rds holds this, compiled to byte code:
#   (function(step) { n <- 0; function() { for (i in 1) n <<- n + step; n } })(2 + 3)
vals <- list(
  lgl = c(TRUE, NA, FALSE), int = c(a = 1L, b = NA), dbl = c(1.5, NA, NaN, Inf), down = 10:1,
  chr = c("café", NA, "", "日本"), deferred = as.character(c(1e5, NA, 1 / 3)), sorted = sort(c(2, 1)),
  fac = factor(c("b", NA, "a"), ordered = TRUE), day = structure(c(19000, NA), class = "Date"),
  mat = matrix(1:4, 2, dimnames = list(NULL, c("x", "y"))), nested = list(1, NULL, list(z = character())),
  frame = head(iris, 2), whole = women, none = women[0, ], named = mtcars[1:2, 1:2], table = Titanic,
  marked = structure(1, note = "hi"), formula = y ~ x + log(z), call = quote(m[1, , drop = FALSE]),
  lambda = quote(function(x, n = 2) x^n), expr = expression(a, 1), null = NULL
)
square <- function(x, n = 2) x^n
