# d, p and q of every family, in both tails, on the log scale and at the edges
families <- list(
  norm = list(2, 3), t = list(4.5), t = list(Inf), chisq = list(3), chisq = list(4, 2), f = list(3, 9),
  exp = list(0.4), unif = list(-1, 6), gamma = list(0.4, 3), beta = list(2, 5), beta = list(4, 7),
  logis = list(1, 2), lnorm = list(1, 0.5), weibull = list(1.5, 2), cauchy = list(1, 2),
  binom = list(17, 0.35), binom = list(10, 0), pois = list(3.7), geom = list(0.3),
  hyper = list(10, 7, 8), nbinom = list(3, 0.4)
)
x <- c(-1, 0, 0.25, 2, 5, 60, Inf, NA); p <- c(0, 1e-8, 0.025, 0.5, 0.999, 1, 1.2)
for (i in seq_along(families)) {
  show <- function(kind, at, ...) {
    name <- paste0(kind, names(families)[i])
    cat(name, suppressWarnings(do.call(name, c(list(at), families[[i]], list(...)))), "\n")
  }
  show("d", x); show("d", x, log = TRUE); show("p", x); show("p", x, lower.tail = FALSE, log.p = TRUE)
  show("q", p); show("q", p, lower.tail = FALSE); show("q", c(-20, -1), log.p = TRUE)
}
ppois(2, 800, log.p = TRUE); pchisq(3000, 5, lower.tail = FALSE, log.p = TRUE); pt(2, 7, ncp = 1.5)
pnorm(c(a = 1, b = 2)); dnorm(matrix(1:4, 2), 1:2); pnorm(1, c(u = 1, v = 2)); dnorm(numeric(0))
dbinom(0:10, 10, 0.5); qbinom(pbinom(0:10, 10, 0.3), 10, 0.3); dnbinom(2, 3, mu = 4)
dmultinom(c(1, 2, 1), prob = c(1, 3, 1)); ptukey(3.5, 3, c(5, 20)); qtukey(0.95, 2:5, 20)
problem <- function(code) tryCatch(code, condition = conditionMessage)
problem(dnorm(1, 0, -1)); problem(pnorm("a")); problem(dbinom(1.5, 3, 0.2)); problem(dbinom(1, 3))
problem(rnorm(-1)); problem(rnorm(2, 0, -1))
