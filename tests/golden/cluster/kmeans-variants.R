# The three algorithms, one column, and fitted values
set.seed(10)
for (a in c("Hartigan-Wong", "Lloyd", "MacQueen")) {
  km <- kmeans(faithful, 3, algorithm = a, iter.max = 40, nstart = 3)
  cat(a, km$iter, km$size, km$tot.withinss, "\n")
}
kmeans(mtcars$mpg, 3)
km <- kmeans(mtcars[c("wt", "hp")], 2)
head(fitted(km))
head(mtcars[c("wt", "hp")] - fitted(km), 3)
wss <- numeric(8)
for (k in 1:8) wss[k] <- sum(kmeans(scale(mtcars), centers = k)$withinss)
wss
kmeans(c(2, 3, 4, 10, 11, 12, 20, 25, 30), centers = c(2, 4))
