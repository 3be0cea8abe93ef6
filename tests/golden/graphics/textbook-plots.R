pdf(NULL)
counts <- table(mtcars$cyl, mtcars$gear)
print(barplot(counts, beside = TRUE, legend = rownames(counts)))
boxplot(len ~ supp * dose, data = ToothGrowth, las = 2)$stats

days <- as.Date("2024-01-01") + 0:199
plot(days, 1:200, xaxt = "n")
print(axis.Date(1, at = days[c(1, 50)]))

library(car)
with(mtcars, qqPlot(mpg, dist = "norm", id = list(method = "y", n = 2, labels = rownames(mtcars))))
with(mtcars, scatterplot(wt, mpg, id = list(labels = rownames(mtcars))))
Boxplot(weight ~ feed, data = chickwts, id = list(labels = paste0("c", 1:71), n = 1))

library(gplots)
heatmap.2(as.matrix(mtcars), trace = "none", scale = "column")[c("rowInd", "colInd")]
heatmap.2(cor(mtcars[1:4]), Rowv = FALSE, Colv = FALSE, dendrogram = "none")[c("rowInd", "colInd")]
