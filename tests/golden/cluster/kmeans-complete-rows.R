z <- scale(na.omit(mtcars[, c("mpg", "hp")]))
set.seed(20)
km <- kmeans(z, 3, nstart = 10)
aggregate(mtcars[1:3], list(cluster = km$cluster), mean)
d <- na.omit(read.csv("RidingMowers.csv")[, 1:2])
set.seed(5)
k2 <- kmeans(scale(d), centers = 2)
k2
fitted(k2, "classes")
kmeans(d, 1)
k2$iter; k2$ifault
