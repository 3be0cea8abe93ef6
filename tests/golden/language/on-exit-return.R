f <- function() { on.exit(return(5)); stop("no") }; f()
g <- function() { on.exit(cat("a\n")); on.exit(cat("b\n"), add = TRUE); invisible(1) }; g()
h <- function(n) { old <- options(digits = n); on.exit(options(old)); print(pi) }; h(3); pi
