x <- .Machine$integer.max; f <- function(a, b) a + b; f(x, 1L); f(x, -1L); g <- function(a, b) a * b; g(50000L, 50000L); g(2L, 3L); class(g(2L, TRUE))
h <- function(a, b) c(a & b, a | b, !a); h(TRUE, NA); h(FALSE, TRUE); h(1, 0)
v <- c(1.5, NA, 3); v > 2; v * 2L; 2 ^ v; v %/% 2; v %% -2; 5 %/% v; v^2; (-8)^(1/3); v / 0; 1:3 == 2; TRUE + v
