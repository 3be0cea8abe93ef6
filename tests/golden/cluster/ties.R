# Rounded data are full of equal distances, and each method has its own rule for them
library(cluster)
digest <- function(v) sum(v * seq_along(v)^2)
for (seed in 1:8) {
  set.seed(seed)
  x <- matrix(round(runif(48, 0, 3), seed %% 2), 24)
  d <- dist(x, if (seed > 4) "manhattan" else "euclidean")
  for (m in c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid"))
    cat(digest(hclust(d, m)$merge), "")
  for (m in c("average", "single", "complete", "ward", "weighted"))
    cat(digest(agnes(d, method = m)$merge), "")
  cat(digest(diana(d)$merge), pam(d, 4)$id.med, digest(kmeans(x, 4, nstart = 3)$cluster), "\n")
}
