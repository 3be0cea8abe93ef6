# Function parts
err <- function(e) tryCatch(e, condition = function(c) conditionMessage(c))
f <- function(a, b = a * 2, ...) { a + b }
formals(f); body(f)[[2]]; names(formals(f)); args(sum); formalArgs(f); is.primitive(c)
formals(f)$b <- 10; f(1); body(f) <- quote(a - b); f
as.function(alist(x = , x^2))(3); Vectorize(function(a, b) a + b)(c(x = 1, y = 2), 1:2); Negate(is.na)(1)
g <- function(...) c(nargs(), ...length()); g(1, NULL); (function(...) ...names())(a = 1, 2); (function(...) ...elt(2))(1, 5)
err(match.fun("nope")); err(f(1, b = 2, b = 3))
