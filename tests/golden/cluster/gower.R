# Mixed columns
library(cluster)
cars <- transform(mtcars[c("mpg", "hp", "cyl", "am")], cyl = ordered(cyl), am = factor(am))
d <- daisy(cars, metric = "gower")
summary(d)
round(as.matrix(d)[1:3, 1:3], 3)
fit <- pam(d, diss = TRUE, k = 3)
cars[fit$medoids, ]
sapply(2:6, function(k) pam(d, k, diss = TRUE)$silinfo$avg.width)
hc <- hclust(d, "complete")
hc
table(cutree(hc, 3))
daisy(cars[1:4, ], weights = c(2, 1, 1, 0.5))
daisy(airquality[1:6, 1:4], stand = TRUE)
class(d)
