# What example() runs. A line that starts with ## names the functions that the code below shows.

## c mean sum length
sales <- c(120, 95, NA, 143)
length(sales)
sum(sales, na.rm = TRUE)
mean(sales, na.rm = TRUE)

## median sd var quantile
median(titanic$age)
sd(titanic$age)
var(titanic$age)
quantile(titanic$age, c(0.1, 0.5, 0.9))

## cor
cor(mtcars[c("mpg", "wt", "hp")])

## seq rep
seq(0, 1, by = 0.25)
rep(c("train", "test"), times = c(3, 2))

## round ifelse
probability <- c(0.184, 0.512, 0.937)
round(probability, 2)
ifelse(probability > 0.5, "yes", "no")

## paste paste0 sprintf cat
paste("Quarter", 1:3)
paste0("Q", 1:3)
cat(sprintf("Accuracy: %.1f%%\n", 82.46))

## data.frame
data.frame(store = c("North", "South"), sales = c(120, 95))

## head str summary nrow names
names(titanic)
nrow(titanic)
head(titanic, 3)
str(titanic)
summary(titanic$age)

## subset
subset(titanic, age > 70, select = c(age, pclass, survived))

## order sort
sort(c(3, 1, 2))
head(mtcars[order(mtcars$mpg, decreasing = TRUE), ], 3)

## factor levels
size <- factor(c("small", "large", "small"), levels = c("small", "large"))
levels(size)

## cut
table(cut(titanic$age, c(0, 18, 60, Inf), labels = c("child", "adult", "senior")))

## table prop.table
counts <- table(class = titanic$pclass, survived = titanic$survived)
counts
round(prop.table(counts, margin = 1), 2)

## aggregate tapply
aggregate(survived ~ pclass, titanic, mean)
tapply(titanic$age, titanic$pclass, median)

## merge
orders <- data.frame(id = c(1, 2, 1), amount = c(30, 45, 12))
customers <- data.frame(id = 1:2, region = c("North", "South"))
merge(orders, customers, by = "id")

## sapply lapply apply
sapply(cars, mean)
lapply(cars, range)
apply(cars, 2, max)

## read.csv
read.csv(text = "store,sales\nNorth,120\nSouth,95")

## sample
rows <- sample(nrow(titanic), 0.6 * nrow(titanic))
nrow(titanic[rows, ])
nrow(titanic[-rows, ])

## t.test
t.test(age ~ survived, titanic)

## chisq.test
chisq.test(table(titanic$pclass, titanic$survived))

## lm
fit <- lm(mpg ~ wt + hp, mtcars)
summary(fit)

## glm binomial predict coef
fit <- glm(survived ~ age + gendernum, family = binomial(logit), data = titanic)
summary(fit)
exp(coef(fit))
predict(fit, data.frame(age = 30, gendernum = 0), type = "response")

## update AIC
fit <- glm(survived ~ age + gendernum, family = binomial(logit), data = titanic)
AIC(fit, update(fit, . ~ . + pclass))

## vif
car::vif(lm(mpg ~ wt + hp + disp, mtcars))
