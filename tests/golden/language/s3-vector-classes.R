# S3 vector classes
err <- function(e) tryCatch(e, condition = function(c) conditionMessage(c))
money <- function(x) structure(x, class = "money")
format.money <- function(x, ...) paste0("$", formatC(unclass(x), format = "f", digits = 2))
print.money <- function(x, ...) print(format(x), quote = FALSE)
m <- money(c(3, 1.5, 2)); m; m[2]; rev(m); sort(m); max(m); m * 2; unique(m); rep(m, 2); diff(m); cumsum(m); mean(m)
d <- data.frame(i = 1:3); d$m <- m; d; list(m); str(m); toString(m); head(m, 1)
inherits(m, c("a", "money"), which = TRUE); err(data.frame(m)); range(m); round(m)
