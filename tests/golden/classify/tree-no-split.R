# Trees that stay a root, and a logical response
library(rpart)
bank <- read.csv("UniversalBank.csv")
set.seed(3)
root <- rpart(PersonalLoan ~ Online + CreditCard, bank, method = "class")
root
printcp(root)
head(predict(root, bank), 2)
root$variable.importance
rpart(Income > 100 ~ CCAvg + Mortgage, bank)
rpart(Income > 100 ~ CCAvg + Mortgage, bank, method = "class")
rpart(PersonalLoan ~ Income + Education, bank, cp = -1, maxdepth = 2, method = "class")
