# What example() runs. A line that starts with ## begins an example, and names the functions that
# it is chiefly for. It also serves any other function that it calls and that has none of its own.

## c length
sales <- c(120, 95, 143)
length(sales)
c(sales, 110)
c(north = 120, south = 95)

## mean sum prod
sales <- c(120, 95, NA, 143)
mean(sales)
mean(sales, na.rm = TRUE)
sum(sales, na.rm = TRUE)
sum(titanic$age < 18)  # how many
mean(titanic$age < 18)  # what share
prod(1 + c(0.05, 0.02, 0.08))

## median sd var quantile IQR
median(titanic$age)
sd(titanic$age)
var(titanic$age)
quantile(titanic$age, c(0.1, 0.5, 0.9))
IQR(titanic$age)

## min max range which.min which.max
sales <- c(north = 120, south = 95, east = 143)
min(sales)
max(sales)
range(sales)
which.min(sales)
which.max(sales)

##
mad(cars$dist)
fivenum(cars$dist)
weighted.mean(c(10, 20), w = c(3, 1))

##
pmax(c(-5, 10, 3), 0)
pmin(c(-5, 10, 3), 5)
pmax.int(1:3, 2L) - pmin.int(1:3, 2L)

## cumsum diff
sales <- c(120, 95, 143, 110)
cumsum(sales)
diff(sales)
cummax(sales)
cummin(sales)
cumprod(c(1.1, 1.2, 0.9))

## cor cov
cor(mtcars$mpg, mtcars$wt)
round(cor(mtcars[c("mpg", "wt", "hp")]), 2)
cov(cars)
cov2cor(cov(cars))

## scale
z <- scale(cars)
head(z, 3)
attr(z, "scaled:center")

## seq rep :
1:5
seq(0, 1, by = 0.25)
seq(0, 100, length.out = 3)
rep(c("train", "test"), times = c(3, 2))
rep(1:2, each = 3)

##
seq_len(3)
seq_along(c("a", "b"))
sequence(c(2, 3))
rep_len(1:2, 5)

## round floor ceiling
round(3.14159, 2)
round(1234, -2)
floor(0.6 * 1046)
ceiling(2.1)
trunc(-2.7)
signif(123456, 2)
zapsmall(c(1, 1e-20))

## sqrt abs
errors <- c(-3, 1, 2)
mean(abs(errors))  # mean absolute error
sqrt(mean(errors^2))  # root mean squared error
sign(errors)

## log exp
log_odds <- log(0.8 / (1 - 0.8))
log_odds
exp(log_odds)  # back to odds
log(8, base = 2)

##
c(log10(1000), log2(8), logb(81, 3))
c(log1p(0.05), expm1(0.05))

## pi
c(sin(pi / 2), cos(0), tan(pi / 4))
c(sinpi(0.5), cospi(1), tanpi(0.25))
c(asin(1), acos(1), atan(1), atan2(1, -1))

##
c(sinh(1), cosh(1), tanh(1))
c(asinh(1), acosh(2), atanh(0.5))

##
c(factorial(5), choose(5, 2))
c(lfactorial(200), lchoose(200, 100))
combn(c("a", "b", "c"), 2)

##
c(gamma(5), lgamma(5), digamma(5), trigamma(5))
c(beta(2, 3), lbeta(2, 3))

##
c(bitwAnd(12L, 10L), bitwOr(12L, 10L), bitwXor(12L, 10L), bitwNot(12L))
c(bitwShiftL(1L, 3L), bitwShiftR(8L, 1L))

## + - * / ^ %% %/% ( Ops Math
price <- c(10, 20, 30)
(price + 5) * 2 - 1
price / 4
price^2
price %/% 7  # whole times
price %% 7  # the remainder

## == != < <= > >= & | ! T F
age <- c(15, 30, 70)
age == 30
age != 30
age >= 18 & age <= 65
age < 18 | age > 65
!(age > 18)
c(T, F)

## any all Summary
age <- c(15, 30, 70)
any(age < 18)
all(age < 18)
xor(TRUE, FALSE)

## if && || {
score <- 72
if (score >= 70 && score < 90) {
  "good"
} else if (score >= 90 || score < 0) "check" else "weak"

## ifelse
probability <- c(0.184, 0.512, 0.937)
ifelse(probability > 0.5, "yes", "no")

## for next
for (k in 1:5) {
  if (k == 3) next
  print(k^2)
}

## while repeat break
balance <- 100
while (balance < 200) balance <- balance * 1.1
balance
repeat {
  balance <- balance - 50
  if (balance < 100) break
}
balance

## function return
rmse <- function(actual, predicted) {
  return(sqrt(mean((actual - predicted)^2)))
}
rmse(c(10, 12), c(11, 15))

## <- = <<-
count <- 0
step = 2
add <- function() count <<- count + step
add()
count

## switch
switch("b", a = "first", b = "second", "other")

## [ [[ $ [<- [[<- $<-
d <- head(titanic[c("age", "gender", "fare")])
d$age  # a column
d[["fare"]]
d[d$age > 30, ]  # rows
d[1:2, c("age", "fare")]  # rows and columns
d$child <- d$age < 18
d[1, "fare"] <- 8
d[["gender"]] <- NULL
d

## which
which(titanic$age > 74)
titanic$name[which(titanic$age > 74)]
arrayInd(which(diag(2) == 1), c(2, 2))

## %in% match
c("Paris", "Oslo") %in% c("Paris", "Rome")
match("Rome", c("Paris", "Rome"))
is.element(3, 1:5)

##
pmatch("med", c("mean", "median"))
charmatch("me", c("mean", "median"))

## setdiff
train <- c(1, 3, 4)
setdiff(1:6, train)  # the rows left for validation
union(train, 4:5)
intersect(train, 4:5)
setequal(train, c(4, 3, 1))

## unique duplicated
region <- c("North", "South", "North")
unique(region)
duplicated(region)
anyDuplicated(region)

## order sort
sort(c(3, 1, 2))
sort(table(titanic$embarked), decreasing = TRUE)
head(mtcars[order(mtcars$mpg, decreasing = TRUE), ], 3)

##
x <- c(30, 10, 20)
rank(x)
rev(x)
is.unsorted(x)
xtfrm(factor(c("b", "a")))
head(sort_by(cars, cars$dist), 3)

##
append(1:3, 99, after = 1)
replace(1:3, 2, 99)

##
runs <- rle(c("up", "up", "down", "up"))
runs
inverse.rle(runs)

## is.na na.omit complete.cases
colSums(is.na(airquality))  # missing values in each column
sum(complete.cases(airquality))
nrow(na.omit(airquality))
anyNA(airquality$Wind)

##
x <- c(1, NA, 3)
na.action(na.exclude(x))
na.pass(x)
na.fail(1:3)

##
x <- c(1, 0 / 0, 1 / 0)
rbind(is.nan(x), is.finite(x), is.infinite(x))

## list unlist
store <- list(name = "North", sales = c(120, 95))
store$sales
lengths(store)
unlist(list(a = 1, b = 2:3))

##
settings <- modifyList(list(k = 3, scale = TRUE), list(k = 5))
getElement(settings, "k")
as.list(pairlist(a = 1))

## %||%
NULL %||% "the fallback"

## class
class(titanic)
sapply(titanic, class)
inherits(titanic, "data.frame")

## as.numeric as.character as.integer as.logical
as.numeric(c("1.5", "20"))
as.numeric(as.character(factor(c(10, 20))))  # a factor's labels, not its codes
as.integer(c(TRUE, FALSE))
as.logical(c(0, 2))
as.double(3L)

##
c(is.numeric(1), is.character("a"), is.logical(NA), is.null(NULL))
c(is.integer(1), is.double(1), is.complex(1))

##
x <- matrix(1:4, 2)
c(is.matrix(x), is.array(x), is.vector(x), is.atomic(x))
c(is.list(x), is.recursive(x), is.object(x))
as.vector(x)

##
c(is.function(mean), is.primitive(sum), is.environment(globalenv()))
is.null(as.null(1))

##
c(typeof(1L), mode(1L), storage.mode(1L))
is(1, "numeric")
as(1.7, "integer")

##
numeric(3)  # to fill in a loop
character(2)
logical(2)
c(integer(1), double(1))
vector("list", 2)

##
identical(c(1, 2), c(1, 2))
isTRUE(all.equal(0.1 + 0.2, 0.3))
isFALSE(0.1 + 0.2 == 0.3)

## names names<-
d <- head(cars, 3)
names(d)
names(d) <- c("mph", "feet")
names(d)[2] <- "distance"
d

## colnames rownames colnames<- rownames<- row.names
m <- matrix(1:4, 2)
colnames(m) <- c("2023", "2024")
rownames(m) <- c("North", "South")
m
dimnames(m)
head(row.names(mtcars))

##
x <- setNames(1:2, c("a", "b"))
labels(x)
unname(x)

##
x <- structure(1:2, unit = "kg", class = "weight")
attr(x, "unit")
attributes(x)
oldClass(x)
comment(x) <- "weighed on Monday"
unclass(x)

##
make.names(c("ZIP Code", "2024"))
make.unique(c("a", "a"))

## data.frame
d <- data.frame(store = c("North", "South"), sales = c(120, 95))
d
is.data.frame(d)

## as.data.frame as.matrix
as.data.frame(table(class = titanic$pclass))
as.matrix(head(cars, 3))
data.matrix(head(iris, 2))

##
expand.grid(age = c(20, 40), gender = c("female", "male"))

##
d <- list2DF(list(a = 1:2, b = c("x", "y")))
.row_names_info(d)
rbind.data.frame(d, d)
cbind.data.frame(d, c = 3:4)

## head tail
head(titanic, 3)
tail(cars, 2)

## str summary
str(titanic)
summary(titanic$age)
summary(iris)

## nrow ncol dim
dim(titanic)
nrow(titanic)
ncol(titanic)
c(NROW(1:3), NCOL(1:3))

## View edit fix
View(head(cars))

## subset
subset(titanic, age > 70 & gender == "male", select = c(age, pclass, survived))

## with
with(titanic, table(gender, survived))

## transform within
transform(head(cars, 3), metres = dist * 0.3048)
within(head(cars, 3), fast <- speed > 4)

## attach detach search
attach(cars)  # now speed means cars$speed
head(search(), 2)
detach(cars)

## cbind rbind
d <- data.frame(store = c("North", "South"), sales = c(120, 95))
cbind(d, staff = c(4, 3))
rbind(d, data.frame(store = "East", sales = 143))

## merge
orders <- data.frame(id = c(1, 2, 1, 3), amount = c(30, 45, 12, 8))
customers <- data.frame(id = 1:2, region = c("North", "South"))
merge(orders, customers, by = "id")
merge(orders, customers, by = "id", all.x = TRUE)

## reshape
wide <- data.frame(id = 1:2, sales.1 = c(10, 20), sales.2 = c(12, 25))
reshape(wide, direction = "long", varying = 2:3)

##
long <- stack(list(north = 1:2, south = 3:4))
long
unstack(long)

## factor levels as.factor levels<-
size <- factor(c("S", "L", "S"), levels = c("S", "L"), labels = c("small", "large"))
size
levels(size)
levels(size) <- c("little", "big")
summary(size)
summary(as.factor(titanic$pclass))

##
size <- ordered(c("S", "L"), levels = c("S", "M", "L"))
size < "L"
c(is.factor(size), is.ordered(size))
nlevels(droplevels(size))
as.ordered(1:2)

##
interaction(gl(2, 2), c("a", "b"))
addNA(factor(c("a", NA)))

## relevel reorder
levels(relevel(iris$Species, ref = "virginica"))
levels(reorder(iris$Species, iris$Sepal.Width, mean))

## cut
table(cut(titanic$age, c(0, 18, 60, Inf), labels = c("child", "adult", "senior")))

##
pretty(c(0, 97))
findInterval(c(5, 25), c(0, 10, 20))
tabulate(c(1, 3, 3))

## table prop.table
counts <- table(class = titanic$pclass, survived = titanic$survived)
counts
round(prop.table(counts, margin = 1), 2)  # shares of each row

##
counts <- xtabs(~ gender + survived, titanic)
addmargins(counts)
margin.table(counts, 1)
marginSums(proportions(counts), 2)
is.table(as.table(diag(2)))

## ftable
ftable(xtabs(~ pclass + gender + survived, titanic))

## aggregate tapply
aggregate(survived ~ pclass + gender, data = titanic, FUN = mean)
tapply(titanic$age, titanic$pclass, median)

## split
groups <- split(mtcars$mpg, mtcars$cyl)
sapply(groups, mean)
head(unsplit(groups, mtcars$cyl))

##
by(mtcars$mpg, mtcars$am, mean)
head(ave(mtcars$mpg, mtcars$am))
rowsum(mtcars$mpg, mtcars$am)

## sapply lapply apply
sapply(cars, mean)
lapply(cars, range)
apply(cars, 2, max)  # 2 is each column
sapply(1:3, function(k) k^2)

##
vapply(cars, mean, numeric(1))
mapply(function(price, n) price * n, c(2, 5), c(10, 3))
simplify2array(Map(`+`, 1:2, 3:4))
rapply(list(1, list(4)), sqrt)

##
Reduce(`+`, 1:4, accumulate = TRUE)
Filter(Negate(is.na), c(1, NA, 3))
Find(function(x) x > 1, 1:3)
Position(function(x) x > 1, 1:3)

##
do.call(rbind, list(1:2, 3:4))
Vectorize(function(a, b) max(a, b))(1:3, 2)
match.fun("sum")(1:3)

## colSums rowSums colMeans rowMeans
counts <- table(titanic$pclass, titanic$survived)
colSums(counts)
rowSums(counts)
colMeans(cars)
rowMeans(counts)

## matrix t
m <- matrix(1:6, nrow = 2, byrow = TRUE)
m
t(m)

## diag
counts <- table(predicted = 1 - titanic$gendernum, actual = titanic$survived)
sum(diag(counts)) / sum(counts)  # accuracy
diag(2)

## %*% solve
a <- matrix(c(2, 1, 1, 3), 2)
a %*% c(1, 2)
solve(a)  # the inverse
solve(a, c(4, 7))
det(a)

##
a <- matrix(c(2, 1, 1, 3), 2)
c(isSymmetric(a), is.qr(qr(a)))
c(norm(a), determinant(a)$modulus)
crossprod(a) - tcrossprod(a)
eigen(a)$values
svd(a)$d

##
r <- chol(matrix(c(2, 1, 1, 3), 2))
chol2inv(r)
backsolve(r, forwardsolve(t(r), c(4, 7)))

##
m <- matrix(c(1, 5, 4, 2), 2)
m[upper.tri(m) | lower.tri(m)]
m[row(m) == col(m)]
sweep(m, 2, colMeans(m))
max.col(m)
asplit(m, 1)

## outer %o% %x%
outer(1:3, 1:3)
1:2 %o% 1:3
kronecker(diag(2), 3)
diag(2) %x% 3

##
cube <- array(1:6, c(1, 2, 3))
dim(aperm(cube))
drop(cube)
as.array(1:2)

## print cat
print(pi, digits = 3)
cat("Rows:", nrow(titanic), "\n")
noquote("without quotes")

## paste paste0
paste("Quarter", 1:3)
paste0("Q", 1:3)
paste(c("age", "fare"), collapse = " + ")
toString(1:3)

## sprintf
sprintf("Accuracy: %.1f%%", 82.46)
sprintf("%s sold %d", c("North", "South"), c(120L, 95L))

## format
format(1234567.891, big.mark = ",", nsmall = 2)
formatC(3.14159, format = "f", digits = 2)
prettyNum(1e6 + 1, big.mark = ",")

## tolower toupper
tolower("North East")
toupper("North East")
casefold("North", upper = TRUE)
tools::toTitleCase("north east")

## substr nchar substr<-
code <- "AB-1234"
nchar(code)
substr(code, 1, 2)
substring(code, 4)
substr(code, 1, 2) <- "XY"
code

##
trimws("  Boston ")
c(startsWith("Boston", "B"), endsWith("Boston", "n"), nzchar(""))
chartr("_", " ", "Lot_Size")
strrep("-", 10)
strtrim("Massachusetts", 4)
abbreviate("Massachusetts", 5)

## grepl grep
names <- c("Mr. Smith", "Mrs. Jones", "Dr. Lee")
grepl("^Mr", names)
grep("^Mr", names)
grepv("Dr", names)

## gsub sub strsplit
as.numeric(gsub("[$,]", "", "$1,200,000"))
sub(" ", "_", "a b c")  # only the first
strsplit("Smith, John", ", ")

##
x <- "12 apples and 30 pears"
regmatches(x, regexpr("[0-9]+", x))
regmatches(x, gregexpr("[0-9]+", x))
regmatches(x, regexec("([0-9]+) (\\w+)", x))
regmatches(x, gregexec("([0-9]+) (\\w+)", x))

##
writeLines(strwrap("A long sentence is broken into short lines.", width = 20))
writeLines(formatDL(c("age", "fare"), c("In years", "In pounds")))
c(sQuote("a"), dQuote("a"), shQuote("a b"), encodeString("a\nb"))

##
utf8ToInt("A")
intToUtf8(c(72, 105))
strtoi("101", base = 2)
Encoding(enc2utf8(enc2native("abc")))
iconv("abc", "UTF-8", "ASCII")

##
gettext("Done")
gettextf("%d rows", 3L)
ngettext(3, "row", "rows")

## as.Date +.Date -.Date
day <- as.Date("03/15/2024", format = "%m/%d/%Y")
day + 30
day - as.Date("2024-01-01")
format(day, "%B %Y")
c(weekdays(day), months(day), quarters(day))

## +.POSIXt -.POSIXt
start <- as.POSIXct("2024-03-15 09:30", tz = "UTC")
end <- start + 90 * 60
end - start
units(difftime(end, start, units = "mins"))
as.difftime(2, units = "hours")
as.POSIXlt(end)$hour

##
strftime(strptime("15/03/2024", "%d/%m/%Y", tz = "UTC"), "%Y-%m-%d", tz = "UTC")
ISOdate(2024, 3, 15)
ISOdatetime(2024, 3, 15, 9, 30, 0, tz = "UTC")
julian(.Date(365))
.POSIXct(0, tz = "UTC")

##
Sys.Date()
Sys.time()
date()
Sys.timezone()
head(OlsonNames(), 3)

##
system.time(Sys.sleep(0.01))
names(proc.time())

## .Random.seed
set.seed(1)
saved <- .Random.seed
runif(2)
.Random.seed <- saved
runif(2)  # the same again

## sample set.seed
set.seed(1)  # the same rows each time
rows <- sample(nrow(titanic), 0.6 * nrow(titanic))
train <- titanic[rows, ]
valid <- titanic[-rows, ]
c(nrow(train), nrow(valid))
sample(c("heads", "tails"), 5, replace = TRUE)

## RNGkind RNGversion
RNGkind()

##
replicate(3, mean(sample.int(6, 10, replace = TRUE)))

## jitter
jitter(c(1, 1, 2, 2))

## rnorm pnorm qnorm dnorm
pnorm(120, mean = 100, sd = 15)  # the share below 120
qnorm(0.975)  # the value with 97.5% below it
dnorm(0)
rnorm(3, mean = 100, sd = 15)

## runif
runif(3, min = 0, max = 10)
c(dunif(0.3), punif(0.3), qunif(0.3))

##
2 * pt(-2.1, df = 20)  # a two-sided p-value
c(qt(0.975, 20), dt(0, 20), rt(1, 20))

##
pchisq(3.84, df = 1, lower.tail = FALSE)
c(qchisq(0.95, 1), dchisq(1, 1), rchisq(1, 1))

##
pf(4.2, df1 = 2, df2 = 30, lower.tail = FALSE)
c(qf(0.95, 2, 30), df(1, 2, 30), rf(1, 2, 30))

##
plogis(1.5)  # from log-odds to a probability
qlogis(0.8)  # and the other way
c(dlogis(0), rlogis(1))

##
dbinom(3, size = 10, prob = 0.5)  # exactly 3 heads in 10 tosses
pbinom(3, size = 10, prob = 0.5)  # at most 3
c(qbinom(0.9, 10, 0.5), rbinom(1, 10, 0.5))

##
dpois(2, lambda = 4)  # exactly 2 arrivals, when 4 are usual
c(ppois(2, 4), qpois(0.9, 4), rpois(1, 4))

##
c(dexp(1, rate = 2), pexp(1, 2), qexp(0.5, 2), rexp(1, 2))

##
c(dgamma(1, shape = 2), pgamma(1, 2), qgamma(0.5, 2), rgamma(1, 2))

##
c(dbeta(0.5, 2, 3), pbeta(0.5, 2, 3), qbeta(0.5, 2, 3), rbeta(1, 2, 3))

##
c(dcauchy(1), pcauchy(1), qcauchy(0.75), rcauchy(1))

##
c(dlnorm(1), plnorm(1), qlnorm(0.75), rlnorm(1))

##
c(dweibull(1, shape = 2), pweibull(1, 2), qweibull(0.5, 2), rweibull(1, 2))

##
c(dgeom(2, prob = 0.3), pgeom(2, 0.3), qgeom(0.5, 0.3), rgeom(1, 0.3))

##
c(dnbinom(2, size = 3, prob = 0.5), pnbinom(2, 3, 0.5), qnbinom(0.5, 3, 0.5), rnbinom(1, 3, 0.5))

##
c(dhyper(1, m = 4, n = 6, k = 3), phyper(1, 4, 6, 3), qhyper(0.5, 4, 6, 3), rhyper(1, 4, 6, 3))

##
dmultinom(c(1, 2, 1), prob = c(0.2, 0.5, 0.3))
rmultinom(1, size = 10, prob = c(0.2, 0.5, 0.3))

##
c(ptukey(3.5, nmeans = 3, df = 20), qtukey(0.95, 3, 20))

## t.test
t.test(titanic$age, mu = 30)
t.test(age ~ survived, data = titanic)

## chisq.test
chisq.test(table(titanic$pclass, titanic$survived))

##
counts <- matrix(c(8, 2, 3, 7), 2)
fisher.test(counts)
mcnemar.test(counts)

##
binom.test(60, 100, p = 0.5)
poisson.test(12, T = 2, r = 4)

##
prop.test(c(45, 30), c(100, 100))

##
cor.test(cars$speed, cars$dist)

##
var.test(len ~ supp, ToothGrowth)
bartlett.test(weight ~ group, PlantGrowth)
fligner.test(weight ~ group, PlantGrowth)

##
oneway.test(weight ~ group, PlantGrowth)
kruskal.test(weight ~ group, PlantGrowth)

##
wilcox.test(len ~ supp, ToothGrowth, exact = FALSE)
friedman.test(as.matrix(head(attitude[1:3])))

##
with(PlantGrowth, pairwise.t.test(weight, group))
with(PlantGrowth, pairwise.wilcox.test(weight, group, exact = FALSE))
p.adjust(c(0.01, 0.04), method = "bonferroni")

##
shapiro.test(cars$dist)
ks.test(c(-1.2, 0.1, 0.4, 1.7), "pnorm")

##
power.t.test(delta = 0.5, power = 0.8)
power.prop.test(p1 = 0.1, p2 = 0.15, power = 0.8)

## dist
d <- dist(scale(head(USArrests, 4)))
d
as.dist(as.matrix(d))
cmdscale(d)

##
mahalanobis(head(cars, 3), colMeans(cars), cov(cars))

##
share_below <- ecdf(cars$speed)
share_below(15)
knots(share_below)

##
density(cars$dist)
c(bw.nrd0(cars$dist), bw.nrd(cars$dist))

##
approx(c(1, 3), c(10, 30), xout = 2)
approxfun(c(1, 3), c(10, 30))(2.5)

##
uniroot(function(rate) 100 * (1 + rate)^5 - 150, c(0, 1))$root
integrate(dnorm, -1.96, 1.96)

## ~ I formula as.formula
coef(lm(mpg ~ wt + I(wt^2), data = mtcars))
f <- as.formula(paste("mpg ~", paste(c("wt", "hp"), collapse = " + ")))
formula(lm(f, mtcars))
all.vars(f)
reformulate(c("wt", "hp"), response = "mpg")

##
parts <- terms(mpg ~ wt + hp)
formula(delete.response(parts))
formula(drop.terms(parts, 1))

##
frame <- model.frame(mpg ~ factor(am) + offset(wt), head(mtcars, 4), weights = hp)
cbind(model.response(frame), model.weights(frame), model.offset(frame))
.getXlevels(terms(frame), frame)

## contrasts contrasts<-
species <- iris$Species
contrasts(species)
contrasts(species) <- contr.treatment(3, base = 3)
contrasts(species)

##
cbind(contr.sum(3), contr.helmert(3), contr.SAS(3))
contr.poly(3)

## coef coefficients confint residuals fitted
fit <- lm(mpg ~ wt, data = mtcars)
coef(fit)
coefficients(summary(fit))
confint(fit)
head(cbind(fitted(fit), residuals(fit)), 3)
sqrt(mean(resid(fit)^2))

## predict
fit <- glm(survived ~ age + gendernum, family = binomial(logit), data = titanic)
predict(fit, data.frame(age = 30, gendernum = 0))  # log-odds
predict(fit, data.frame(age = 30, gendernum = 0), type = "response")  # a probability

## anova update AIC
small <- lm(mpg ~ wt, data = mtcars)
large <- update(small, . ~ . + hp)
anova(small, large)
AIC(small, large)
BIC(small, large)

##
fit <- lm(mpg ~ wt, mtcars, weights = cyl)
c(nobs(fit), df.residual(fit), deviance(fit), sigma(fit), logLik(fit))
vcov(fit)
head(weights(fit))
getCall(fit)
printCoefmat(coef(summary(fit)))

##
fit <- glm(am ~ wt, binomial, mtcars)
family(fit)
extractAIC(fit)

## tidy glance augment
fit <- lm(mpg ~ wt, mtcars)
tidy(fit)
glance(fit)
head(augment(fit), 3)

##
symnum(cor(mtcars[1:4]))

## read.csv write.csv
file <- tempfile(fileext = ".csv")  # yours might be "sales.csv"
write.csv(head(cars, 3), file, row.names = FALSE)
read.csv(file)

## read.table write.table
file <- tempfile(fileext = ".txt")
write.table(head(cars, 3), file, sep = "\t", row.names = FALSE)
read.table(file, header = TRUE, sep = "\t")
count.fields(file, sep = "\t")

##
write.csv2(head(iris, 2), row.names = FALSE)
str(type.convert(c("1", "2.5"), as.is = TRUE))

## read_excel read_xlsx read_xls excel_sheets
if (file.exists("sales.xlsx")) {
  excel_sheets("sales.xlsx")
  head(read_excel("sales.xlsx", sheet = 1))
}

## file.choose
if (FALSE) sales <- read.csv(file.choose())  # without the if, it asks which file

## getwd setwd list.files
old <- setwd(tempdir())
getwd()
list.files(pattern = "csv$")
setwd(old)

##
folder <- tempfile()
dir.create(folder)
a <- file.path(folder, "a.txt")
b <- file.path(folder, "b.txt")
c(file.create(a), file.rename(a, b), file.copy(b, a), file.remove(b))
c(file.exists(a), dir.exists(folder), file.size(a), file.info(a)$isdir)
c(dir(folder), basename(list.dirs(folder)))
unlink(folder, recursive = TRUE)

##
path <- "data/sales.csv"
c(dirname(path), basename(path))
c(tools::file_ext(path), tools::file_path_sans_ext(path))
normalizePath(path.expand("."))
glob2rx("*.csv")

## saveRDS readRDS save load save.image
file <- tempfile()
saveRDS(head(cars, 2), file)
readRDS(file)
rate <- 0.05
save(rate, file = file)
print(load(file))

## source
file <- tempfile(fileext = ".R")
writeLines('cat("Hello\\n")', file)
source(file)

##
file <- tempfile()
dput(c(a = 1, b = 2), file)
dget(file)
dump("pi", file, envir = baseenv())
readLines(file)

## file url close closeAllConnections
path <- tempfile()
connection <- file(path)
open(connection, "w")
isOpen(connection)
write(1:4, connection)
flush(connection)
close(connection)
readLines(path)

## stdin stdout stderr
writeLines("to the screen", stdout())
flush.console()

##
kept <- textConnection(NULL, "w")
writeLines("a line", kept)
textConnectionValue(kept)
close(kept)

##
capture.output(print(1:3))
sink(tempfile())
depth <- sink.number()
sink()
depth

## readline interactive
interactive()
if (FALSE) name <- readline("Your name: ")  # without the if, it waits for an answer

## q quit
if (FALSE) q()  # without the if, it ends the session

## library require :: ::: install.packages
library(rpart)
require(class)
requireNamespace("MASS")
stats::sd(1:10)  # a function by its full name

##
head(rownames(installed.packages()))
suppressPackageStartupMessages(packageStartupMessage("hidden"))

## data
data(cars, envir = environment())
head(cars, 3)

## options getOption
old <- options(digits = 3, scipen = 999)  # scipen = 999 avoids 1e-06
c(pi, 0.000001)
options(old)
getOption("digits")

## Sys.setlocale
Sys.getlocale()

##
Sys.setenv(COURSE = "analytics")
Sys.getenv("COURSE")
Sys.unsetenv("COURSE")

## ? help help.search example
?sd
help("median")
help.search("percentile")

## ls rm remove objects
price <- 10
count <- 3
ls()
rm(price)
ls()
exists("price", inherits = FALSE)

##
assign("rate", 0.05)
get("rate")
get0("nothing", ifnotfound = 0)
mget("rate")
delayedAssign("later", rate * 2)
later

##
twice <- function(x) 2 * x
ls.str()
lsf.str()
object.size(1:1000 / 2)

##
shelf <- list2env(list(a = 1), new.env(parent = emptyenv()))
eapply(shelf, sqrt)
c(environmentName(globalenv()), environmentName(parent.env(shelf)))
identical(topenv(), baseenv())
ls(as.environment(list(b = 2)))

##
shelf <- new.env()
shelf$rate <- 0.05
lockBinding("rate", shelf)
lockEnvironment(shelf)
c(bindingIsLocked("rate", shelf), environmentIsLocked(shelf))
unlockBinding("rate", shelf)

## tryCatch try stop
checked_root <- function(x) if (x < 0) stop("x is negative") else sqrt(x)
tryCatch(checked_root(-1), error = function(e) conditionMessage(e))
result <- try(checked_root(-1), silent = TRUE)
geterrmessage()
stopifnot(checked_root(4) == 2)

## warning message warnings
tryCatch(warning("few rows"), warning = function(w) conditionMessage(w))
message("Fitting...")
suppressMessages(message("hidden"))
suppressWarnings(as.numeric("n/a"))

##
class(simpleError("bad"))
class(errorCondition("bad", class = "mine"))
list(simpleWarning("odd"), warningCondition("odd"), simpleMessage("hello"))
tryCatch(signalCondition(simpleCondition("look")), condition = function(x) conditionCall(x))

##
withCallingHandlers(message("hidden"), message = function(m) tryInvokeRestart("muffleMessage"))
withRestarts(invokeRestart("use", 2), use = function(x) x * 10)

##
describe <- function(x, how = c("mean", "median"), ...) {
  on.exit(cat("done\n"))
  list(match.arg(how), missing(x), nargs(), hasArg(extra), match.call())
}
str(describe(1:3, "med"))

##
count <- function(...) list(...length(), ...names(), ...elt(1))
str(count(a = 5, b = 6))

##
where <- function() list(sys.call(), sys.nframe() == length(sys.calls()), sys.function())
where()
caller <- function() c(parent.frame(), sys.frame(0))
length(caller())

##
quiet <- function(x) invisible(force(x))
withVisible(quiet(identity(1)))
(function(n) if (n == 0) 1 else n * Recall(n - 1))(5)

##
twice <- as.function(alist(x = 1, 2 * x))
formals(twice)
formalArgs(twice)
body(twice)
args(sd)

##
code <- quote(price * 2)
eval(code, list(price = 5))
c(deparse(code), deparse1(bquote(price * .(1 + 2))))
substitute(a + b, list(a = 1))
all.names(code)
c(is.call(code), is.language(code), is.name(code), is.symbol(code[[2]]))

##
call("round", 2.5)
as.call(list(as.name("sum"), as.symbol("x")))
is.expression(as.expression(str2lang("1 + 2")))
eval(str2expression("1 + 2"))
expression(x^2)

##
local({ a <- 2; a^2 })
evalq(1 + 2, baseenv())
(function() eval.parent(quote(1 + 2)))()

## UseMethod NextMethod registerS3method .S3method
area <- function(shape) UseMethod("area")
area.default <- function(shape) shape$width * shape$height
area.triangle <- function(shape) NextMethod() / 2
area(structure(list(width = 3, height = 4), class = "triangle"))

##
methods(class = "factor")
is.function(getS3method("summary", "factor"))

## @ slot slotNames
scored <- ROCR::prediction(c(0.9, 0.4, 0.6, 0.1), c(1, 1, 0, 0))
auc <- ROCR::performance(scored, "auc")
slotNames(auc)
auc@y.values
slot(auc, "y.name")

## quiz
fit <- lm(mpg ~ wt, mtcars)
if (FALSE) quiz(fit)  # without the if, it asks you about this model

## abline lines points text
plot(dist ~ speed, data = cars)
abline(lm(dist ~ speed, cars), col = "blue")
abline(h = 50, lty = 2)
lines(lowess(cars$speed, cars$dist), col = "red")
points(10, 100, pch = 19)
text(10, 100, "a new car", pos = 4)

## par layout layout.show frame
old <- par(mfrow = c(1, 2))  # two plots side by side
hist(cars$speed)
hist(cars$dist)
par(old)

## axis title axis.Date
plot(c(120, 95, 143), type = "b", xaxt = "n", ann = FALSE)
axis(1, at = 1:3, labels = c("Jan", "Feb", "Mar"))
title(main = "Sales", ylab = "Units")
mtext("First quarter")
grid()
box()

##
plot(1:10)
segments(1, 9, 4, 9)
arrows(1, 8, 4, 8)
rect(6, 1, 9, 3, col = "grey")
polygon(c(1, 2, 3), c(4, 6, 4), col = "gold")
rug(c(2, 2.5, 7))
c(strwidth("label"), strheight("label"))

## identify locator
plot(cars)
if (FALSE) identify(cars$speed, cars$dist)  # without the if, it waits for clicks

##
pie(table(titanic$embarked))

##
dotchart(sort(tapply(chickwts$weight, chickwts$feed, mean)))

##
stripchart(weight ~ group, PlantGrowth, method = "jitter")

## mosaicplot spineplot
mosaicplot(table(titanic$pclass, titanic$survived), main = "Survival by class")

##
plot(cars)
panel.smooth(cars$speed, cars$dist)

##
growth <- outer(1:10, c(1.02, 1.05), function(year, rate) rate^year)
matplot(growth, type = "n")
matlines(growth)
matpoints(growth)

##
qqnorm(cars$dist)
qqline(cars$dist)

##
qqplot(qexp(ppoints(50)), cars$dist)

##
with(ToothGrowth, interaction.plot(dose, supp, len))

##
stem(cars$dist)
c(nclass.Sturges(cars$dist), nclass.scott(cars$dist), nclass.FD(cars$dist))

## image contour filled.contour
profit <- outer(1:10, 1:10)
image(1:10, 1:10, profit)
contour(1:10, 1:10, profit, add = TRUE)

##
view <- persp(1:5, 1:5, outer(1:5, 1:5), theta = 30, phi = 20)
trans3d(3, 3, 9, view)

## colors colours
head(colors())
palette()
c(rgb(1, 0.5, 0), hsv(0.5, 1, 1), hcl(120, 50, 70), adjustcolor("red", alpha.f = 0.5))
col2rgb("orange")

##
rbind(rainbow(3), heat.colors(3), terrain.colors(3), topo.colors(3), cm.colors(3), hcl.colors(3))
colorRampPalette(c("white", "navy"))(3)

##
c(gray(0.5), grey(0.8), gray.colors(2), grey.colors(2))

## brewer.pal display.brewer.pal display.brewer.all
brewer.pal(3, "Set2")
display.brewer.pal(3, "Set2")

## png pdf jpeg tiff svg dev.off dev.copy dev.print
file <- tempfile(fileext = ".png")  # yours might be "speeds.png"
png(file, width = 600, height = 400)  # pdf(), jpeg(), tiff() and svg() work alike
hist(cars$speed)
dev.off()
file.exists(file)

## dev.new windows quartz x11 X11 dev.cur dev.list dev.set graphics.off
dev.new()  # a new window, as windows(), quartz() and x11() give
dev.set(dev.cur())
dev.list()
dev.off()

##
rawToChar(charToRaw("abc"))
head(intToBits(5L), 3)

##
c(Re(-2), Im(-2), Mod(-2), Conj(-2))

##
depth <- function() c(length(sys.frames()), sys.parent())
depth()

## mostattributes<-
x <- 1:2
mostattributes(x) <- list(names = c("a", "b"))
x

##
pbirthday(23)  # the chance that two of 23 people share a birthday
qbirthday(0.5)

##
spline(1:4, c(1, 4, 9, 16), n = 7)
splinefun(1:4, c(1, 4, 9, 16))(2.5)
stepfun(c(10, 50), c(5, 4, 3))(20)  # a price that falls with quantity

##
D(quote(x^2 + 3 * x), "x")
eval(deriv(~ x^2, "x"), list(x = 3))

##
cost <- function(x) (x - 3)^2
c(nlm(cost, 0)$estimate, nlminb(0, cost)$par)
optimHess(3, cost)

##
buyers <- c(15, 25, 40)
pairwise.prop.test(buyers, rep(100, 3))
prop.trend.test(buyers, rep(100, 3))

##
mantelhaen.test(UCBAdmissions)

##
power.anova.test(groups = 3, between.var = 1, within.var = 3, power = 0.8)

##
embed(1:5, 2)  # each value beside the one before it
toeplitz(1:3)
mat.or.vec(2, 2)

## history savehistory
if (FALSE) history()  # without the if, it lists the commands that you have typed

##
bar <- txtProgressBar(max = 3, width = 20, style = 3)
for (i in 1:3) setTxtProgressBar(bar, i)
close(bar)
getTxtProgressBar(bar)

## sessionInfo gc commandArgs
R.Version()$major
getRversion() >= numeric_version("4.0")
packageVersion("stats") > package_version("1.0")

##
apropos("^read\\.csv")
find("sd")
c(hasName(cars, "speed"), isa(cars, "data.frame"))

##
read.fwf(textConnection(c("NY120", "CA095")), widths = c(2, 3))
strcapture("([A-Z]+)([0-9]+)", "NY120", data.frame(state = "", sales = 0))

##
adist("Boston", "Bostn")
agrep("Boston", c("Bostn", "Paris"))
agrepl("Boston", c("Bostn", "Paris"))
URLdecode(URLencode("a b"))
##
kappa(model.matrix(~ wt + disp, mtcars), exact = TRUE)
