total <- 0; for (v in x) total <- total + v^2
for (i in seq_len(n)) x[i] <- z[i] * 2
for (i in seq_len(n)) if (!is.na(gaps[i])) abs(sqrt(z[i]) - exp(x[i]))
for (i in seq_len(n)) max(x[i], 0)
for (i in seq_len(n)) length(x) + nrow(m)
for (i in seq_len(n)) m[i, 2] <- m[i, 1]
for (i in seq_len(steps)) sum(m[i, ] * 2)
for (i in seq_len(steps)) m[i, ] <- 1:5
for (i in seq_len(steps - 2)) mean(x[i:(i + 2)])
for (i in seq_len(steps)) paste("row", i)
for (i in seq_len(steps)) sprintf("%d: %.2f", i, x[i])
for (i in seq_len(steps)) substr(text[i], 1, nchar(text[i]) - 1)
for (i in seq_len(steps)) round(x[i], 2)
for (i in seq_len(n)) c(i, 2, 3)
for (i in seq_len(steps)) rep(i, 3)
for (i in seq_len(n)) list(a = i, b = 2)$a
for (i in seq_len(n)) switch(region[i], north = 1, south = 2, 3)
for (i in seq_len(steps)) ifelse(x[i] > 0, 1, 0)
for (i in seq_len(steps)) region[i] %in% c("north", "east")
for (i in seq_len(steps)) runif(1) + rnorm(1)
for (i in seq_len(steps)) sample(6, 2, TRUE)
for (i in seq_len(steps)) tryCatch(x[i], error = function(e) NA)
capture.output(for (i in seq_len(steps / 10)) cat("row", i, x[i], "\n"))
for (i in seq_len(steps)) d$a[i] + d[i, "b"]
for (i in seq_len(nrow(few))) few[i, "a"] <- i
for (i in seq_len(nrow(few))) few$a[i] <- i
for (i in seq_len(nrow(few))) few[i, ]
grown <- NULL; for (i in 1:500) grown <- rbind(grown, data.frame(i, x = x[i]))
grown <- NULL; for (i in seq_len(nrow(few))) grown <- rbind(grown, c(i, x[i]))
grown <- c(); for (i in seq_len(steps / 5)) grown <- c(grown, x[i])
grown <- c(); for (i in seq_len(steps / 5)) grown <- append(grown, text[i])
grown <- c(); for (i in seq_len(n)) grown[i] <- i
grown <- list(); for (i in seq_len(n)) grown[[length(grown) + 1]] <- i
grown <- list(); for (i in seq_len(steps / 10)) grown <- c(grown, list(i))
grown <- list(); for (key in head(text, steps / 10)) grown[[key]] <- 1
e <- new.env(); for (key in head(text, steps)) e[[key]] <- 1
counts <- c(north = 0, south = 0, east = 0, west = 0); for (r in region) counts[r] <- counts[r] + 1
state <- list(total = 0); for (v in x) state$total <- state$total + v
fib <- function(i) if (i < 2) i else fib(i - 1) + fib(i - 2); fib(round(2 * log(n)) - 2)
sapply(x, function(v) v * 2)
lapply(x, function(v) v * 2)
vapply(text, nchar, 1L)
mapply(function(a, b) a + b, x, z)
Reduce(`+`, x, accumulate = TRUE)
Filter(function(v) v > 0, x)
sapply(strsplit(head(text, steps), " "), `[`, 2)
unlist(as.list(x))
replicate(steps / 10, mean(sample(head(x, 100), replace = TRUE)))
replicate(steps / 10, sd(rnorm(30)))
replicate(steps / 100, t.test(rnorm(30))$p.value)
replicate(steps / 100, table(sample(f, 50)))
replicate(100, coef(lm(a ~ b + f, few[sample(500), ])))
