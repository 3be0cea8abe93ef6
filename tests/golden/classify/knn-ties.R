# Tied distances and tied votes follow the seed
library(class)
titanic <- read.csv("titanic.csv")
x <- titanic[c("pclass", "age", "siblingspouse")]
set.seed(5)
for (k in c(1, 2, 4, 10)) print(table(knn(x[1:800, ], x[801:1046, ], titanic$survived[1:800], k = k)))
head(attr(knn(x[1:800, ], x[801:1046, ], titanic$survived[1:800], k = 3, prob = TRUE), "prob"))
runif(1)
