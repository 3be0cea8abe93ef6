# Forward, backward and exhaustive searches, with factors and several models of each size
library(leaps)
toyota <- read.csv("ToyotaCorolla.csv")
f <- Price ~ Age_08_04 + KM + Fuel_Type + HP + Met_Color + Automatic + Doors + Weight
for (method in c("forward", "backward", "exhaustive")) {
  s <- summary(regsubsets(f, data = toyota, nvmax = NULL, method = method))
  print(s$which + 0)
  print(round(cbind(s$adjr2, s$cp, s$bic), 3))
}
two <- regsubsets(mpg ~ ., mtcars, nbest = 2, nvmax = 4)
summary(two)
coef(two, 3:4)
vcov(two, 1)
summary(regsubsets(mpg ~ ., mtcars, nbest = 2, nvmax = 4, method = "backward"))$outmat
summary(regsubsets(mpg ~ cyl + wt + hp + am, mtcars, force.in = "hp", weights = mtcars$carb))[1:6]
