d <- as.dist(1 - cor(USJudgeRatings)); h <- hclust(d, "average"); h; h$merge; round(h$height, 4); h$labels[h$order]
cutree(h, k = 2:4); cutree(h, h = 0.05); cor(d, cophenetic(h))
dd <- as.dendrogram(h); dd; str(cut(dd, 0.1)$upper); order.dendrogram(dd)
