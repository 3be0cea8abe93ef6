library(rpart)
library(rpart.plot)
mowers <- read.csv("RidingMowers.csv")
for (labels in list(c("0", "1"), c("No", "Yes"), c("Nonowner", "Owner"))) {
  for (flip in c(FALSE, TRUE)) {
    mowers$y <- factor(xor(mowers$Ownership == "Owner", flip), labels = labels)
    print(rpart.rules(rpart(y ~ Income + Lot_Size, mowers, minsplit = 5), extra = 4))
  }
}
