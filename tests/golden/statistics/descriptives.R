x <- faithful$waiting
c(mean = mean(x), trim = mean(x, .1), med = median(x), mad = mad(x), cv = sd(x) / mean(x)); fivenum(x); quantile(x, 1:4 / 5, type = 6)
F <- ecdf(x); F(c(60, 80)); density(x)
cor.test(~ eruptions + waiting, faithful); cov(stackloss); cor(airquality[1:3], use = "pairwise")
round(head(mahalanobis(faithful, colMeans(faithful), cov(faithful))), 3)
cov.wt(women, wt = rep(1:3, 5))$center
