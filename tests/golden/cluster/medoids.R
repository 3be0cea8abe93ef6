# pam on iris, and on standardised cars
library(cluster)
fit <- pam(iris[, 1:4], 3)
fit
table(fit$clustering, iris$Species)
fit$clusinfo
summary(silhouette(fit))
summary(pam(mtcars[1:12, 1:4], 3, metric = "manhattan", stand = TRUE))
pam(USArrests, 4, medoids = 1:4)$id.med
pam(USArrests, 2, cluster.only = TRUE)[1:5]
pam(faithful$waiting, 2)$medoids
