library(class)
t <- read.csv("titanic.csv")
x <- scale(t[c("age", "gendernum", "pclass")])
set.seed(1)
tr <- sample(nrow(t), 700)
for (k in c(1, 2, 3, 5, 9, 15)) {
  p <- knn(x[tr, ], x[-tr, ], t$survived[tr], k, prob = TRUE)
  cat(k, sum(p == 1), sum(attr(p, "prob")), runif(1), "\n")
  p <- knn.cv(x, t$survived, k, prob = TRUE)
  cat(k, sum(p == 1), sum(attr(p, "prob")), runif(1), "\n")
  p <- knn.cv(iris[1:2], iris$Species, k, prob = TRUE)
  cat(k, table(p), sum(attr(p, "prob")), runif(1), "\n")
}
p <- knn1(x[tr, ], x[-tr, ], t$survived[tr]); cat(table(p), runif(1), "\n")
p <- knn(x[tr, ], x[-tr, ], t$survived[tr], 5, l=4); cat(table(p), runif(1), "\n")
library(caret)
for (k in c(1,3,7)) {
cat(sum(predict(knn3(x[tr, ], factor(t$survived[tr]), k = k), x[-tr, ])[, 1]), runif(1), "\n")
cat(table(predict(knn3(x[tr, ], factor(t$survived[tr]), k = k), x[-tr, ], type="class")), runif(1), "\n")
cat(sum(predict(knnreg(x[tr, ], t$survived[tr], k = k), x[-tr, ])), runif(1), "\n")
}
