library(caret)
set.seed(1); downSample(data.frame(x = 1:7), factor(c(1, 2, 1, 2, 2, 2, 2))); upSample(data.frame(x = 1:7), factor(c(1, 2, 1, 2, 2, 2, 2)))
findCorrelation(cor(mtcars), .7); findCorrelation(cor(swiss), .5); findCorrelation(cor(attitude), .5); findCorrelation(cor(state.x77), .4); findCorrelation(cor(USJudgeRatings), .95)
