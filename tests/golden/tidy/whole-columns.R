# With many groups or many rows, these are worked out on whole columns.
suppressMessages({library(dplyr); library(tidyr); library(readr); library(lubridate)})
digest <- function(table) for (x in table) {
  v <- as.numeric(x)
  cat(class(x), sum(is.na(v)), sum(is.nan(v)), signif(sum((v * seq_along(v))[is.finite(v)]), 9), "\n")
}
set.seed(1)
n <- 300
d <- tibble(
  a = rnorm(n), b = replace(rnorm(n), sample(n, 150), NA), k = sample(100, n, TRUE),
  i = replace(sample(9, n, TRUE), sample(n, 120), NA), t = sample(c("x", "y", NA), n, TRUE),
  l = a > 0, f = factor(t), day = as.Date("2020-01-01") + i
)
g <- group_by(d, k)
wanted <- c("x", NA)

digest(transmute(
  rowwise(d), max(a, b), min(a, b, 0, na.rm = TRUE), sum(i, l), sum(i, b, na.rm = TRUE),
  mean(c(b, i), na.rm = TRUE), sd(c(b, i), na.rm = TRUE), median(c(a, k)), n_distinct(c(i, k))
))
digest(summarise(
  g, mean(b, na.rm = TRUE), sum(i, na.rm = TRUE), sum(a, 1), max(mean(a), 0), any(a > 1), all(l),
  any(b > 0), sum(t %in% wanted), sum(i %in% 2:4), sum(i %in% k), sum(2 %in% i),
  mean(f == "x", na.rm = TRUE), min(day), max(day) - min(day), mean(day), length(unique(t))
))
digest(transmute(g, day - min(day), day == max(day), i %in% max(i), a - mean(c(1, 2))))
tryCatch(summarise(g, sum(f)), error = function(e) "a factor has no sum")
for (fn in list(sum, length, function(x) sum(x) / 2, ~ .x[1])) {
  digest(pivot_wider(d[c("k", "t", "i")], names_from = t, values_from = i, values_fn = fn, values_fill = 0))
}

times <- as.POSIXct("2020-01-01", tz = "UTC") + sample(1e8, 2000)
digest(list(
  ymd_hms(c(format(times), "2020-13-01 10:00:00", NA), quiet = TRUE),
  mdy_hm(format(times, "%m/%d/%Y %H:%M")), dmy(format(times, "%d%m%Y")),
  mdy_hms(format(times, "%m/%d/%y %I:%M:%S %p")), dmy(format(times, "%d %b %Y"))
))
suppressWarnings(parse_date(c("2024-01-31", "2024/01/31", "01/02/03", "2024-01-31 09:00", NA)))

cat(format_csv(tibble(x = c(0, -2.5, 1e-3, 1e-4, 9999999999, 1e10, 12345678901.25, 1e15, NA, -Inf, .1 + .2))))
file <- tempfile()
big <- tibble(code = sprintf("%.2f", 1:30000 / 4), x = rnorm(30000), at = rep(times, 15))
write_csv(big, file)
back <- read_csv(file, col_types = "cdT")
c(identical(back$code, big$code), isTRUE(all.equal(back$x, big$x)), all(back$at == big$at))
