# What JMP reports, from R's sum contrasts. The tests of jmp_report() expect the same figures.
show <- function(...) cat(sprintf("%.6g", c(...)), "\n")
options(contrasts = c("contr.sum", "contr.poly"))
toyota <- read.csv("ToyotaCorolla.csv")
train <- toyota[seq(1, 1436, 2), ]
valid <- toyota[seq(2, 1436, 2), ]
fit <- lm(Price ~ Age_08_04 + Fuel_Type + factor(Met_Color), train)
s <- summary(fit)
show(s$r.squared, s$adj.r.squared, s$sigma, mean(train$Price), nrow(train))
show(s$coefficients[, 1:3], s$coefficients[-1, 4])
show(drop1(fit, test = "F")[-1, "F value"])
show(-sum(coef(fit)[3:4]), sqrt(sum(vcov(fit)[3:4, 3:4])))
errors <- valid$Price - predict(fit, valid)
show(quantile(errors, c(0.75, 0.5, 0.25), type = 6), mean(errors), sd(errors))

titanic <- na.omit(read.csv("titanic.csv")[c("survived", "age", "gender")])
fit <- glm(survived ~ age * gender, binomial, titanic)
s <- summary(fit)$coefficients
show(s[, 1:2], s[, 3]^2)
show(fit$null.deviance - fit$deviance, -logLik(fit), BIC(fit))
show(table(titanic$survived, fitted(fit) > 0.5))

d <- expand.grid(a = gl(3, 1), b = gl(4, 1), copy = 1:2)
d$y <- sin(1:24)
show(t(matrix(coef(lm(y ~ a * b, d))[7:12], 2)))
