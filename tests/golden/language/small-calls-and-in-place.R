# Calls on single values, and assignments that may write in place, beside their vector forms.
half <- function(n) if (n %% 2 == 0) n / 2 else n - 1
print(c(half(4L), half(TRUE), half(7), half(c(a = 2))))
print(c(paste("a", 1e5, 0.1 + 0.2, 3L, TRUE, NA_real_, NaN), paste0(100000L, -1e-20)))
print(sprintf("%5d|%-4d|%05d|%6.2f|%s|%%", 3L, 4L, -5L, pi, "x"))
print(c(sprintf("%d", 3), sprintf("%.1f", NA_real_), sprintf("%f", -Inf), sprintf("%s", 1.5)))
print(c(substr("abcdef", 2.9, 4), substr("abc", 0, 2), substr("abc", 3, 2), substr("abc", NA, 2)))
print(substr(c(a = "hello", b = NA), 2, 3))
str(list(c(1L, TRUE), c(1, "a"), c(TRUE, 2.5), c("a")))

m <- matrix(1:600, 200, dimnames = list(NULL, c("a", "b", "c")))
kept <- m
row <- m[2, ]
for (i in 1:3) m[i, ] <- c(0L, NA, i)
m[4, ] <- 0.5
print(list(head(m, 4), kept[2, ], row, m[1, 3], m[[1, 3]], t(m)[3, 1]))
x <- numeric(200)
x[1:2] <- 1
y <- x
x[2:3] <- 5
x[x > 4] <- "big"
print(list(head(x), head(y)))

counts <- c(a = 0, b = 0)
before <- counts
for (key in c("a", "b", "a")) counts[key] <- counts[key] + 1
counts["z"] <- 9
print(list(counts, before, counts["q"], counts[["a"]]))
state <- list(total = 0, name = "s")
copy <- state
for (i in 1:3) state$total <- state$total + i
state$name <- NULL
state$self <- state
str(list(state, copy))
e <- new.env()
e[["k"]] <- 1
e$j <- 2
print(mget(c("j", "k"), e))

text <- c("a.b $1,200", NA, "", "Éa. b")
print(gsub("[^0-9]", "", text))
print(gsub("[[:punct:]]", "<>", text))
print(gsub("\\s", "_", text))
print(sub("\\.", "-", text))
print(gsub(".", "\\", text, fixed = TRUE))
print(list(grepl("a\\.", text), grepl("A", text, ignore.case = TRUE)))
named <- c(p = "x12", q = "none", r = NA, s = "7y")
print(regmatches(named, regexpr("[0-9]+", named)))

close <- c(1 + 2e-16, 1, -0, 0, -Inf, 1 + 4e-16, 1, -1 - 2e-16, -1, Inf, 0)
print(list(order(close), order(close, decreasing = TRUE)))
print(list(which.max(c(a = 1, b = NA, c = 3)), which.min(c(a = 2, b = 1)), which.max(NA)))
