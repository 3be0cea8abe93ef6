# Subscripts in loops
err <- function(e) tryCatch(e, condition = function(c) conditionMessage(c))
x <- c(a = 10, b = 20, c = 30)
for (i in list(0, -1, 2.9, -0.5, -1.9, NA, NA_integer_, 5, TRUE, "z", factor("c"), Inf)) print(x[i])
y <- c(1.5, 2.5)
for (i in list(0, -1, 1.9, NA_real_, 3, TRUE, "z", -3)) print(err(y[[i]]))
m <- matrix(1:6, 2); for (i in list(0, -1, 1.7, NA_integer_, 3)) print(err(m[i, 2]))
