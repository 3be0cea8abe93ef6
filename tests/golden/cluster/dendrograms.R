# Walking and cutting a dendrogram
hc <- hclust(dist(scale(mtcars[1:10, 1:6])), "average")
d <- as.dendrogram(hc)
d
str(d)
labels(d)
order.dendrogram(d)
d[[2]]
d[[2]][[1]]
attr(d, "height")
parts <- cut(d, h = 2)
parts$upper
lapply(parts$lower, labels)
labels(rev(d))
cutree(as.hclust(d), 3)
nobs(d)
str(as.dendrogram(hclust(dist(c(1, 3, 8))), hang = 0.1))
plot(hc)
boxes <- rect.hclust(hc, k = 3, border = "red")
boxes
