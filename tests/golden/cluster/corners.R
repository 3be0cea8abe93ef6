# Distances in place of rows, fewer components than columns, and factoextra's options
library(cluster); library(factoextra)
z <- scale(USArrests[1:15, ])
set.seed(1)
kmeans(dist(z), 2)$cluster
few <- summary(prcomp(z, rank. = 2))
few
few$importance
hcut(z, 3)$silinfo
fviz_nbclust(z, pam, method = "silhouette", diss = dist(z, "manhattan"), k.max = 4)$data
