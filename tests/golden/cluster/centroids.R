# K-medians from random starts, and placing new rows
library(flexclust)
z <- scale(iris[1:4])
set.seed(5)
fit <- kcca(z, k = 3, family = kccaFamily("kmedians"))
fit
summary(fit)
fit@centers
table(clusters(fit), iris$Species)
second <- kcca(USArrests, 4, kccaFamily("kmedians"))
second@clusinfo
train <- sample(150, 100)
km <- kmeans(z[train, ], 3, nstart = 5)
converted <- as.kcca(km, z[train, ])
table(predict(converted, newdata = z[-train, ]))
table(predict(converted))
