library(caret)
d <- data.frame(y = factor(c("a", "b", "a", "a", "b", "b")), p = c(0.9, 0.8, 0.8, 0.4, 0.3, 0.1))
curve <- lift(y ~ p, data = d)
curve
curve$data
lift(y ~ p, data = d, class = "b", cuts = 3)$data
xyplot(curve, plot = "gain")
guess <- factor(ifelse(d$p > 0.35, "a", "b"))
c(posPredValue(guess, d$y, prevalence = 0.1), negPredValue(guess, rev(d$y), prevalence = 0.1))
c(F_meas(guess, d$y, beta = 2), F_meas(guess, d$y, relevant = "b"))
c(sensitivity(table(guess, d$y)), specificity(guess, d$y, negative = "a"))
mnLogLoss(data.frame(obs = d$y, pred = guess, a = d$p, b = 1 - d$p), lev = c("a", "b"))
