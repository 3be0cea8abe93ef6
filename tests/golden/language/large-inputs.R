# Inputs large enough to take another route: compiled, hashed, or shared between threads.
set.seed(1)
print(sample(210000, 5, prob = rep(1:3, 70000)))

text <- paste("a", c(1:210000, 5:1, NA))
text[7] <- NA
print(c(length(unique(text)), sum(match(rev(text), text) / 10), which(duplicated(text))))
print(table(as.character(rep(c(-1L, 7L, 12L), 1000))))

x <- rnorm(110001)
y <- x + rnorm(110001) > 0
print(signif(coef(glm(y ~ x, binomial(probit))), 6))
print(round(deviance(glm(y ~ x, binomial)), 1))
