m <- matrix(0, 3, 3, dimnames = list(NULL, c("a","b","c"))); for (i in 1:3) for (j in 1:3) m[i, j] <- i / j; m; m[2, 2]; m[2, ]; m[[2, 3]]
m[2, ] <- 1:3; m[3, ] <- 0; m; d <- data.frame(x = 1:3, g = factor(c("u","v","u")))
for (i in 1:3) { d$x[i] <- d$x[i] * 2L; d[i, "y"] <- i / 2 }; d; d[2, "g"]; d$g[3]; sapply(d, class)
try(d$x[5] <- 1L); d
