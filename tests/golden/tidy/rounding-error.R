library(tibble)
tibble(a = 0.1 - 0.26, b = 1.1 - 1.26, c = 21.1 - 21.26)
for (x in c(0.07, 0.16, 0.9, 0.99, 1.1, 12, 70)) print(tibble(x = x + (-5:5) * 2^(floor(log2(x)) - 52)))
