# Comparing two logits by their ROC curves
library(pROC)
b <- read.csv("UniversalBank.csv")
g1 <- glm(PersonalLoan ~ Income, binomial, b); g2 <- update(g1, ~ . + Education + Family)
r1 <- roc(b$PersonalLoan, fitted(g1)); r2 <- roc(b$PersonalLoan ~ fitted(g2))
r2
c(auc(r1), auc(r2))
ci.auc(r2, conf.level = .9)
coords(r2, "best", transpose = TRUE)
coords(r1, .5, ret = c("tp","fp","tn","fn"))
roc.test(r1, roc(b$PersonalLoan, fitted(g2)))
