# Surrogates at work, in detail
library(rpart)
set.seed(5)
fit <- rpart(Ozone ~ ., airquality)
summary(fit)
rsq.rpart(fit)
head(predict(fit, airquality), 12)
head(predict(rpart(Ozone ~ Wind, airquality, na.action = na.exclude)), 7)
snip.rpart(fit, toss = 2)
