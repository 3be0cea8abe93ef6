library(MASS)
m <- read.csv("RidingMowers.csv")
fit <- lda(m[, 1:2], m[, 3])
fit$call
fit$counts; fit$N; fit$lev; fit$svd
p <- predict(fit, m[, 1:2])
head(data.frame(p$class, round(p$posterior, 3), abs(p$x)))
q <- qda(Ownership ~ ., m, CV = TRUE)
head(q$posterior); names(q)
qda(m[, 1:2], m$Ownership, method = "mle")$ldet
head(predict(lda(Species ~ ., iris), dimen = 1)$posterior[70:72, ])
caret::confusionMatrix(p$class, factor(m$Ownership), positive = "Owner", mode = "prec_recall")
