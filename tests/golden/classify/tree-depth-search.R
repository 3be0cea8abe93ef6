# Choosing the depth on validation data
library(rpart)
titanic <- read.csv("titanic.csv")[-2]
titanic$survived <- factor(titanic$survived, labels = c("No", "Yes"))
titanic$pclass <- factor(titanic$pclass, ordered = TRUE)
set.seed(2024)
i <- sample(nrow(titanic), 700)
for (depth in 1:6) {
  fit <- rpart(survived ~ . - gendernum, titanic[i, ], maxdepth = depth, cp = 0)
  cat(depth, nrow(fit$frame), mean(predict(fit, titanic[-i, ], type = "class") == titanic$survived[-i]), "\n")
}
print(fit, cp = 0.01)
fit$cptable
runif(1)
