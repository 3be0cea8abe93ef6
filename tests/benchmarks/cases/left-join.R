# target: 1
suppressMessages(library(dplyr))
n <- 1e6 * N
sales <- data.frame(g = sample(1e5, n, TRUE), x = runif(n))
stores <- data.frame(g = sample(1e5), y = runif(1e5))
work <- function() sum(left_join(sales, stores, by = "g")$y)
