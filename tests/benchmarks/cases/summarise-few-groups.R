# target: 1
suppressMessages(library(dplyr))
n <- 1e6 * N
d <- data.frame(g = sample(10, n, TRUE), x = runif(n))
work <- function() sum((d %>% group_by(g) %>% summarise(m = mean(x), s = sum(x), n = n()))$m)
