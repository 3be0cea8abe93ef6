# Saving and restoring the state of the random numbers
set.seed(3); length(.Random.seed); .Random.seed[1:4]
s <- .Random.seed; a <- runif(2); .Random.seed <- s; identical(a, runif(2)); .Random.seed[2]
assign(".Random.seed", s, envir = globalenv()); rnorm(1); ls()
x <- rnorm(5000); .Random.seed[2:4]; y <- sample(1000); .Random.seed[2:4]
aside <- function() {
  old <- get(".Random.seed", envir = globalenv()); on.exit(.Random.seed <<- old)
  set.seed(99); runif(1)
}
aside(); runif(1)
suppressWarnings(set.seed(1, sample.kind = "Rounding")); .Random.seed[1]
.Random.seed <- s; RNGkind(); sample(5)
