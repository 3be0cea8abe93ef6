# A trace whose formulas run over several lines, and selection inside a function
toyota <- read.csv("ToyotaCorolla.csv")
set.seed(1)
train <- toyota[sample(nrow(toyota), 600), ]
full <- lm(Price ~ Age_08_04 + KM + Fuel_Type + HP + Met_Color + Automatic + Doors + Weight, data = train)
best <- step(full, direction = "both")
best$call
attr(best$anova, "heading")
by_bic <- function(rows) step(lm(mpg ~ ., data = rows), k = log(nrow(rows)), trace = 0)
coef(by_bic(mtcars[1:25, ]))
