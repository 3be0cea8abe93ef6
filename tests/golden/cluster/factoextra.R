# The usual web tutorial
library(cluster)
library(factoextra)
df <- scale(na.omit(USArrests))
set.seed(123)
fviz_nbclust(df, kmeans, method = "wss")
fviz_nbclust(df, FUN = hcut, method = "silhouette", k.max = 5)$data
final <- kmeans(df, 4, nstart = 25)
final$size
fviz_cluster(final, data = df, geom = "point", ellipse.type = "norm", palette = "jco", pointsize = 2, ggtheme = theme_bw())
fviz_cluster(list(data = df, cluster = cutree(hclust(get_dist(df)), 3)))
fviz_silhouette(silhouette(final$cluster, dist(df)))
get_eig(prcomp(df))
round(get_dist(df[1:4, ], method = "pearson"), 2)
