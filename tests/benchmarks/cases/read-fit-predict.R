# target: 5
n <- 500000 * N
d <- data.frame(age = sample(18:80, n, TRUE), income = round(rlnorm(n, 4), 2), score = round(rnorm(n), 4),
                region = sample(c("north", "south", "east", "west"), n, TRUE))
d$buy <- as.integer(runif(n) < plogis(d$score + 0.01 * d$age - 1))
write.csv(d, "customers.csv", row.names = FALSE)
rm(d)
work <- function() {
  d <- read.csv("customers.csv")
  mean(predict(glm(buy ~ ., binomial, d), d, type = "response") > 0.5)
}
