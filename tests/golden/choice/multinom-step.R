# Comparing and selecting multinomial logits
library(nnet)
set.seed(3)
d <- data.frame(a = rnorm(200), b = rnorm(200), c = rnorm(200))
d$y <- cut(d$a + d$b + rnorm(200), 3, labels = c("low", "mid", "high"))
full <- multinom(y ~ a + b + c, d, trace = FALSE, reltol = 1e-14)
small <- update(full, . ~ a)
table <- anova(small, full)
round(table[c("Resid. df", "LR stat.", "Pr(Chi)")], 3)
best <- step(full, trace = 0)
best$call
mean(predict(best, d) == d$y)
multinom(y ~ a, trace = FALSE, data = d, maxit = 50, decay = 1)$call
