bank <- read.csv("UniversalBank.csv")[1:400, c("Income", "CCAvg", "Education", "PersonalLoan")]
bank$CCAvg <- bank$CCAvg / 3
bank$Education <- factor(bank$Education)
set.seed(1)
guess <- class::knn(bank[1:300, 1:3], bank[301:400, 1:3], bank$PersonalLoan[1:300], k = 3, prob = TRUE)
table(guess, attr(guess, "prob"))
scores <- ROCR::prediction(c(0.1, 0.3, 0.2, 0.25), c(2, 10, 10, 2))
ROCR::performance(scores, "auc")@y.values
scores <- ROCR::prediction(c(0.1, 0.3, 0.2, 0.25), factor(c("z", "a", "a", "z"), c("z", "a")))
ROCR::performance(scores, "auc")@y.values
caTools::sample.split(c(1, NA, 0, 1, 0, 1, NA, 0), 0.5)
caret::createDataPartition(factor(c(1, NA, 2, 1, 2, 2, NA, NA)), list = FALSE)
caret::posPredValue(factor(c(0, 0, 0), 0:1), factor(c(0, 1, 0)), positive = "1")
