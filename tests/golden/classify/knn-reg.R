library(FNN); x <- scale(swiss[-1]); r <- knn.reg(x[1:35, ], x[36:47, ], swiss$Fertility[1:35], k = 3); r$pred; r
l <- knn.reg(x, y = swiss$Fertility, k = 5); c(l$PRESS, l$R2Pred)
n <- get.knnx(x[1:35, ], x[36:37, ], k = 3); n$nn.index; round(n$nn.dist, 3)
forecast::accuracy(r$pred, swiss$Fertility[36:47])
