pick <- function(x, size) sample(x, size); set.seed(1); pick(5); rr <- function(x, digits) round(x, digits); rr(2.567); rr(2.567, 1)
p <- function(a, b) paste(a, b); try(p("x"))
