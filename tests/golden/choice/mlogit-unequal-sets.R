# Not every traveller is offered every mode
library(mlogit)
set.seed(8)
trips <- data.frame(id = rep(1:120, each = 3), mode = c("rail", "air", "car"), cost = runif(360, 1, 9))
trips <- trips[-seq(2, 120, by = 6), ]
u <- -0.4 * trips$cost - log(-log(runif(nrow(trips))))
trips$choice <- ifelse(u == ave(u, trips$id, FUN = max), "yes", "no")
long <- mlogit.data(trips, choice = "choice", shape = "long", alt.var = "mode", chid.var = "id")
head(long, 3)
m <- mlogit(choice ~ cost, long, reflevel = "car")
summary(m)
round(head(fitted(m, type = "probabilities"), 3), 3)
round(coef(mlogit(choice ~ cost, trips, idx = c("id", "mode"))), 3)
lmtest::lrtest(mlogit(choice ~ cost | 0, long), m)
