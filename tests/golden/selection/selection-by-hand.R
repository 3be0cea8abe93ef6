# The course's selection done by hand. The tests of stepwise() expect the same figures.
show <- function(term, ...) cat(term, sprintf("%.6g", c(...)), "\n")
titanic <- read.csv("titanic.csv")
fit <- glm(survived ~ (age + gendernum + pclass + siblingspouse)^2, binomial(probit), titanic)
repeat {
  p <- summary(fit)$coefficients[, 4]
  free <- drop1(fit)
  p <- p[rownames(free)[-1]]
  if (max(p) <= 0.05) break
  fit <- update(fit, paste(". ~ . -", names(which.max(p))))
  show(names(which.max(p)), max(p), 1 - fit$deviance / fit$null.deviance)
}

toyota <- read.csv("ToyotaCorolla.csv")
train <- toyota[seq(1, 1436, 9), ]
valid <- toyota[seq(5, 1436, 9), ]
left <- c("Age_08_04", "KM", "factor(Met_Color)", "HP", "Doors", "Automatic", "cut(Weight, c(0, 1050, 1100, 2000))")
fit <- lm(Price ~ 1, train)
while (length(left) > 0) {
  p <- add1(fit, left, test = "F")[-1, "Pr(>F)"]
  term <- left[which.min(p)]
  left <- setdiff(left, term)
  fit <- update(fit, paste(". ~ . +", term))
  errors <- valid$Price - predict(fit, valid)
  show(term, min(p), summary(fit)$r.squared, 1 - sum(errors^2) / sum((valid$Price - mean(valid$Price))^2))
}
