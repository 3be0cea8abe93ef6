# Assigning in loops
x <- 1:3; keep <- list()
for (i in 1:4) { keep[[i]] <- x; x[i] <- i / 2 }; str(keep); x
for (i in list(0, -1, 2.9, NA_real_, 6)) { y <- c(1, 2, 3); y[i] <- 9; print(y) }
f <- factor(c("a", "b")); for (i in 1:2) f[i] <- "b"; f
v <- c(1, 2, 3); for (e in v) { v[3] <- 100; cat(e, "") }; v
g <- function(z) { for (i in 1:3) z[i] <- 0; z }; g(v); v
m <- matrix(0L, 2, 2); for (i in 1:2) { old <- m; m[i, i] <- i + 0.5 }; old; m
d <- data.frame(a = 1:3); for (i in 1:3) { col <- d$a; d$a[i] <- 0L; d2 <- d; d[i, "a"] <- 7L }; col; d2
