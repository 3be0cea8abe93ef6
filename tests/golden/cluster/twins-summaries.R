# agnes and diana on raw columns
library(cluster)
u <- read.csv("Utilities.csv", row.names = 1)
ag <- agnes(u, metric = "manhattan", stand = TRUE, method = "complete")
ag
summary(agnes(u[1:7, ], stand = TRUE, method = "weighted"))
di <- diana(u, stand = TRUE)
summary(di)
cutree(di, k = 3)
cutree(as.hclust(ag), h = 12)
as.hclust(ag)
as.hclust(di)
agnes(dist(iris[1:4]), method = "ward")$ac
agnes(u, method = "flexible", par.method = 0.625)$ac
as.dendrogram(di)
coef(hclust(dist(u)))
