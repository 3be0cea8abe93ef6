# Both functions for principal components
pca <- prcomp(mtcars, center = TRUE, scale = TRUE)
summary(pca)
round(abs(predict(pca, mtcars[1:2, 11:1])[, 1:3]), 3)
summary(prcomp(~ mpg + hp + wt, data = mtcars, scale. = TRUE))
summary(prcomp(na.omit(airquality), rank. = 2))
names(pca)
old <- princomp(USArrests, cor = TRUE)
old
summary(old, loadings = TRUE)
old$loadings
old$loadings[, 1:2]
head(old$scores, 3)
predict(old, USArrests[1:2, ])
round(cor(pca$x[, 1:2]), 5)
