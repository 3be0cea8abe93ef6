library(rpart)
bank <- read.csv("UniversalBank.csv")[1:2000, -c(1, 6)]
bank$Education <- ordered(bank$Education)
set.seed(3)
fit <- rpart(factor(PersonalLoan) ~ ., bank, parms = list(loss = matrix(c(0, 5, 1, 0), 2)), maxdepth = 3)
fit
fit$parms
printcp(fit, digits = 3)
table(predict(fit, type = "vector"))
rpart.plot::rpart.rules(fit, extra = 4, cover = TRUE)
length(fit$frame$var[fit$frame$var == "<leaf>"])
