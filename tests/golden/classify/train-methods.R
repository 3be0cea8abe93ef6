library(caret)
folds <- trainControl("cv", 3)
set.seed(1); print(train(mpg ~ wt + hp, mtcars, method = "knn", trControl = folds), showSD = TRUE)
set.seed(1); train(Species ~ ., iris, method = "rpart2", trControl = folds)
set.seed(1); m <- train(Species ~ ., iris, method = "naive_bayes", trControl = folds)
m
m$results
grid <- expand.grid(adjust = c(3, 0.5), laplace = 0, usekernel = TRUE)
set.seed(1); train(Species ~ ., iris, method = "naive_bayes", trControl = folds, tuneGrid = grid)
set.seed(1); m <- train(mpg ~ wt + qsec + disp, mtcars, method = "lmStepAIC", trControl = folds, trace = FALSE)
m
m$finalModel
t <- transform(read.csv("titanic.csv"), survived = factor(survived))
set.seed(1); m <- train(survived ~ age + gender + parentchild, t, method = "glmStepAIC", trControl = folds,
                        family = binomial("probit"), trace = 0)
m$finalModel
scaled <- data.frame(scale(mtcars))
grid <- expand.grid(layer1 = 1:2, layer2 = c(0, 2), layer3 = 0)
set.seed(1); train(mpg ~ wt, scaled, method = "neuralnet", trControl = folds, tuneGrid = grid, threshold = 0.2)
set.seed(1); train(factor(am) ~ wt, mtcars, method = "lda", preProcess = "center",
                   trControl = trainControl("cv", 3, sampling = "down"))
set.seed(1); m <- train(Species ~ ., iris, method = "knn", trControl = folds)
print(plot(m))
