# Each generator, on both sides of the sizes at which its method changes, then the next uniform
show <- function(label, x) cat(label, class(x), x[1], sum(as.numeric(x) * seq_along(x)), runif(1), "\n")
set.seed(2027)
for (n in c(1, 2, 15, 47, 48, 191, 193, 513, 20000)) {
  show("runif", runif(n)); show("rnorm", rnorm(n)); show("rexp", rexp(n))
  show("rbinom", rbinom(n, 7, 0.7)); show("rbinom", rbinom(n, 1, runif(n))); show("rpois", rpois(n, 2))
  show("shuffle", sample(n)); show("some", sample(40000, n)); show("dice", sample(6, n, TRUE))
  show("alias", sample(300, n, TRUE, prob = 1:300)); show("huge", sample(2e7, n))
}
for (n in c(256, 257, 32768, 32769, 65537)) show("shuffle", sample(n))
for (n in c(5, 64, 500)) show("tied", sample(n, n, prob = rep_len(1:3, n)))
show("rbinom", rbinom(800, 100, 0.5)); show("rbinom", rbinom(200, 1:100, 0.4))
for (mean in c(10, 14.5, 5e4)) show("rpois", rpois(800, mean))
for (shape in c(0.3, 1, 3.7, 14)) show("rgamma", rgamma(500, shape, 2))
for (shapes in list(c(2, 5), c(5, 2), c(0.5, 0.5), c(4, 1))) show("rbeta", rbeta(300, shapes[1], shapes[2]))
show("rt", rt(50, 5)); show("rchisq", rchisq(50, 3)); show("rf", rf(50, 3, 8))
show("rgeom", rgeom(50, 0.1)); show("rnbinom", rnbinom(50, 3, 0.2))
show("rweibull", rweibull(9, 2)); show("rlogis", rlogis(9)); show("rcauchy", rcauchy(9))
rmultinom(2, 10, c(a = 0.2, b = 0.5, c = 0.3)); jitter(c(1, 2, 2, 5))
# A certain outcome takes no draw
rnorm(3, 0, 0:2); runif(2, 1, 1:2); rbinom(3, 5, c(0, 1, 0.5)); suppressWarnings(rpois(3, c(1, -1, NA)))
suppressWarnings(RNGversion("3.5.0"))
show("shuffle", sample(5000)); show("alias", sample(300, 500, TRUE, 1:300))
