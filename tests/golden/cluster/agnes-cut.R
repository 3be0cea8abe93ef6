library(cluster); a <- agnes(USArrests[1:12, ], metric = "manhattan", stand = TRUE, method = "complete"); a; a$merge; a$order.lab; cutree(a, 3); coef(a)
d <- diana(dist(scale(trees[1:10, ]))); d; summary(silhouette(cutree(as.hclust(a), 2), a$diss))$clus.avg.widths
