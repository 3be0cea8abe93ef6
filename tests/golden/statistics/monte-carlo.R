# Single draws in a loop
set.seed(7)
mean(replicate(500, { x <- rnorm(10, mean = 5, sd = 2); ci <- t.test(x)$conf.int; ci[1] < 5 & 5 < ci[2] }))
prof <- numeric(300)
for (i in 1:300) { d <- rpois(1, 8); prof[i] <- min(d, 9) * runif(1, 4, 6) - 9 * rnorm(1, 2, .1) + rbinom(1, 1, .1) }
summary(prof)
quantile(prof, .05)
set.seed(1)
c(rnorm(1,5,2), runif(1,2,5), rexp(1,3), rlnorm(1), rnorm(1,1,0), runif(1,2,2), rbinom(1,10,.4), rpois(1,3), rbinom(1,200,.4), rpois(1,30), rnorm(3L,1L), rt(1,3), rchisq(2,3))
class(rbinom(1,1,.5))
class(rpois(3,1))
rbinom(1,2.5,.5)
rpois(1,3e9) > 0
