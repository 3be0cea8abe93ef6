# Term order, labels and codings, the dot, and update
show <- function(f, ...) {
  t <- terms(f, ...)
  cat(deparse(t), "|", labels(t), "|", attr(t, "intercept"), "|", attr(t, "factors"), "\n")
}
for (f in c(y ~ (a + b + c + d)^3, y ~ a * b * c, y ~ (a + b):(c + d), y ~ (a + b)/(c + d),
            y ~ (a + b) %in% c, y ~ b:a + a, y ~ a - 1 + 1, y ~ -1 + a, y ~ a - (b - 1),
            y ~ a + offset(w), y ~ a + +b, ~ a | b, y ~ `a b` + log(`a b`), y ~ a/b/c)) show(f)
d <- data.frame(y = 1, a = 1, b = 2, c = 3)
for (f in c(y ~ ., y ~ .^2, log(y) ~ . - a, y ~ a * ., ~ ., y ~ . + log(a))) show(f, data = d)
terms(y ~ a * b)
update(~ a + b, z ~ . - 1)
update(y ~ a + b, ~ .^2)
update(y ~ a + offset(w), . ~ . + b)
update(y ~ a + (1 | g), . ~ . + b)
update(y ~ a, NULL ~ .)
reformulate(c("a", "log(b)"), "log(y)", intercept = FALSE)
formula(drop.terms(terms(y ~ a * b), 1, keep.response = TRUE))
