bubble <- function(x) { n <- length(x); for (i in seq_len(n - 1)) for (j in 1:(n - i)) if (x[j] > x[j + 1]) x[c(j, j + 1)] <- x[c(j + 1, j)]; x }
bubble(c(5, 2, 9, 1))
qs <- function(v) if (length(v) <= 1) v else c(qs(v[-1][v[-1] < v[1]]), v[1], qs(v[-1][v[-1] >= v[1]]))
qs(c(b = 3, a = 1, c = 2))
primes <- function(n) { s <- rep(TRUE, n); s[1] <- FALSE; for (i in 2:floor(sqrt(n))) if (s[i]) s[seq(i^2, n, by = i)] <- FALSE; which(s) }
primes(120)
bin <- function(n) paste(rev(as.integer(intToBits(n))[1:8]), collapse = ""); bin(37)
gcd <- function(a, b) { while (b != 0) { t <- b; b <- a %% b; a <- t }; a }; gcd(84, 36)
for (i in 1:4) cat(strrep(" ", 4 - i), choose(i - 1, 0:(i - 1)), "\n")
