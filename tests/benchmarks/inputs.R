# What every job of the survey may use. `n` is the number of rows.
set.seed(1)
x <- rnorm(n)
z <- runif(n)
gaps <- ifelse(z < 0.05, NA, x)
k <- sample(1000, n, TRUE)
region <- sample(c("north", "south", "east", "west"), n, TRUE)
f <- factor(region)
text <- paste("Order", sample(n), "from the", region)
days <- as.Date("2020-01-01") + k
dates <- format(days)
m <- matrix(rnorm(5 * n), n, 5, dimnames = list(NULL, c("a", "b", "c", "e", "g")))
d <- data.frame(m, k, f, y = as.integer(z < plogis(m[, 1] - m[, 2])))
d$class <- factor(d$y)
shops <- data.frame(k = 1:1000, size = runif(1000))

# For jobs whose cost in R rules out a million rows
steps <- n / 10
some <- head(d, 50000)
few <- head(d, 3000)
