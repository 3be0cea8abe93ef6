# Points on a ROC curve, and comparing two curves
library(pROC)
d <- data.frame(y = c(0, 0, 1, 0, 1, 1, 0, 1), p = c(.1, .3, .3, .5, .6, .9, .2, .8), q = c(1, 5, 3, 2, 4, 8, 7, 6))
r <- roc(y ~ p, d, ci = TRUE)
r
roc(d, y, q)
roc(d$y, -d$p, percent = TRUE)
coords(r)
coords(r, 0.9, input = "sensitivity")
coords(r, c(0.6, 0.75), input = "spec", ret = c("sens", "ppv", "tp"))
coords(r, "local maximas")
coords(r, "best", best.method = "closest.topleft")$threshold
round(auc(d$y, d$q), 2)
paste("AUC:", 100 * r$auc)
roc.test(roc(d$y, d$p), roc(d$y, d$q))
