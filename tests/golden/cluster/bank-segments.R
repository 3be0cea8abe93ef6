# Customer segments, and their profiles
bank <- read.csv("UniversalBank.csv")
z <- scale(bank[, c("Age", "Income", "CCAvg", "Mortgage", "Family")])
set.seed(42)
km <- kmeans(z, centers = 5, nstart = 10, iter.max = 30)
km$size
round(km$centers, 2)
km$iter
bank$segment <- km$cluster
aggregate(cbind(Age, Income) ~ segment, bank, mean)
str(km)
summary(km)
