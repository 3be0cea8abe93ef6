# Balancing a rare class
library(randomForest)
bank <- read.csv("UniversalBank.csv")[1:1200, -c(1, 6)]
set.seed(6)
rf <- randomForest(as.factor(PersonalLoan) ~ ., bank, ntree = 40, sampsize = c(80, 80), nodesize = 5, keep.inbag = TRUE)
unique(colSums(rf$inbag[bank$PersonalLoan == 1, ]))
rf$confusion["1", "class.error"] < 0.2
mean(predict(rf, bank, cutoff = c(0.9, 0.1)) == "1") > mean(predict(rf, bank) == "1")
unique(rowSums(predict(rf, bank, type = "vote", norm.votes = FALSE)))
dim(predict(rf, bank[1:3, ], predict.all = TRUE)$individual)
levels(predict(rf, bank, type = "class"))
