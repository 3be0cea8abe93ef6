# Choosing k by the average silhouette, and by the gap statistic
library(cluster)
z <- scale(USArrests)
set.seed(123)
average <- function(k) mean(silhouette(kmeans(z, k, nstart = 25)$cluster, dist(z))[, 3])
sapply(2:7, average)
s <- silhouette(kmeans(z, 4, nstart = 25)$cluster, dist(z))
summary(s)$clus.avg.widths
summary(s)$avg.width
s[s[, "sil_width"] < 0, , drop = FALSE]
head(s)
aggregate(sil_width ~ cluster, as.data.frame(s[, 1:3]), mean)
gap <- clusGap(z, FUN = kmeans, nstart = 5, K.max = 6, B = 8)
print(gap, method = "firstmax")
maxSE(gap$Tab[, "gap"], gap$Tab[, "SE.sim"], method = "Tibs2001SEmax")
