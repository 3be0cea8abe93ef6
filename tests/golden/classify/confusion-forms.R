# Confusion matrices from tables, with rare classes and empty predictions
library(caret)
bank <- read.csv("UniversalBank.csv")
p <- fitted(glm(PersonalLoan ~ Income + CCAvg, binomial, bank))
actual <- factor(bank$PersonalLoan)
confusionMatrix(table(pred = ifelse(p > 0.5, 1, 0), actual))
confusionMatrix(factor(ifelse(p > 0.99, 1, 0), 0:1), actual, positive = "1")
confusionMatrix(actual, actual, mode = "prec_recall", dnn = c("guess", "truth"))
guess <- factor(ifelse(p > 0.2, 1, 0))
c(sensitivity(guess, actual, positive = "1"), specificity(guess, actual, negative = "0"), posPredValue(guess, actual), F_meas(guess, actual))
confusionMatrix(guess, actual, positive = "1", prevalence = 0.02)$byClass[3:4]
confusionMatrix(iris$Species, rev(iris$Species))$byClass[, 1:3]
postResample(guess, actual)
round(forecast::accuracy(lm(mpg ~ wt, mtcars)), 4)
