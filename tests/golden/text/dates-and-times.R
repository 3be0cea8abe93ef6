# Dates, times and durations, with NA, time zones and mistakes
attempt <- function(code) tryCatch(code, condition = conditionMessage)
d <- as.Date(c("2024-03-15", "2023-01-01", NA, "2024-12-31"))
p <- as.POSIXct(c("2024-03-15 10:30:00", "2024-03-16 00:00:05", NA), tz = "UTC")
k <- d - d[2]
l <- as.POSIXlt(p)
ny <- as.POSIXct("2024-03-09 12:00", tz = "America/New_York")
as.Date(NA)
as.Date(NULL)
as.Date("")
as.Date(character(0))
as.Date(factor("2024-1-5"))
as.Date(factor("1/5/2024"), "%m/%d/%Y")
as.Date(c(a = "2024-01-01"))
as.Date(19000)
as.Date(1.7)
as.Date(Inf)
attempt(as.Date(20240101, "%Y%m%d"))
as.Date("20240101", "%Y%m%d")
as.Date("2024-01-01 10:00")
as.Date("January 5, 2024", "%B %d, %Y")
as.Date("05JAN2024", "%d%b%Y")
as.Date("2024-03", "%Y-%m")
as.Date("2024 60", "%Y %j")
as.Date("2024 10 1", "%Y %U %u")
as.Date("1/2/68", "%d/%m/%y")
as.Date("1/2/2024", "%d/%m/%y")
as.Date(c("1/2/2024", "2024-02-03"), c("%d/%m/%Y", "%F"))
as.Date("1/2/2024", tryFormats = c("%Y-%m-%d", "%m/%d/%Y"))
as.Date("x", optional = TRUE)
as.Date(" 2024-01-01")
as.Date(d, "%Y")
as.Date(p)
as.Date(l)
as.Date(ny + 40000)
as.Date(ny + 40000, tz = "Asia/Tokyo")
attempt(as.Date(k))
as.Date(10, origin = d[1])
as.Date("Sept 5 2024", "%b %d %Y")
attempt(as.Date(data.frame(a = 1)))
d[-1]
d[[2]]
d[10]
rev(d)
sort(d, decreasing = TRUE)
order(d)
unique(c(d, d))
duplicated(c(d, d))
rep(d[1], 2)
c(d[1], NA)
c(d[1], "2024-01-01")
c(1, d[1])
{
    y <- d
    y[2] <- "2020-02-02"
    y[6] <- d[1]
    y
}
{
    y[[1]] <- NA
    y
}
{
    y[is.na(y)] <- 0
    y
}
{
    length(y) <- 2
    y
}
d + 0.5
1 + d
d - 1:2
d + k
d - as.difftime(36, units = "hours")
d == "2024-03-15"
d > 19500
d < d[1]
attempt(d > "x")
attempt(d - "2024-01-01")
attempt(d & d)
attempt(d/2)
min(d)
max(d, na.rm = TRUE)
range(d, d + 1, na.rm = TRUE)
mean(d, na.rm = TRUE)
median(d, na.rm = TRUE)
quantile(d, na.rm = TRUE, type = 1)
diff(d)
diff(d[1])
diff(d, 2)
which.max(d)
d %in% d[1]
d %in% "2024-03-15"
match("2023-01-01", d)
pmin(d, d[1])
attempt(cumsum(d))
is.numeric(d)
as.integer(d)
as.list(d[1:2])
sapply(d, class)
ifelse(d > d[2], d, NA)
head(d, 2)
tail(d, 1)
table(d)
factor(d)
split(1:4, d)
split(d, c(1, 2))
tapply(1:4, months(d), sum)
data.frame(d, k)
data.frame(p, l)
str(d)
str(p)
str(k)
str(l)
list(d[1], p[1], k[1])
toString(d)
nchar(format(d))
setNames(d, letters[1:4])
format(d, "%d %b %Y")
format(d[1], c("%Y", "%m"))
format(d, "%%|%D|%H:%M")
format(d[0])
as.character(d)
weekdays(d, TRUE)
months(p)
quarters(d)
trunc(d, "month")
trunc(d, "year")
strftime(d, "%V")
strftime("2024-01-05", "%A")
is.na(d)
rank(d)
all.equal(d, d)
identical(d[1], as.Date("2024-03-15"))
append(d, d[1], 1)
unlist(list(d))
do.call(c, list(d[1], d[2]))
as.vector(d)
sprintf("%s", d)
aggregate(1:4, list(d = d), sum)
seq(d[2], d[2] + 3)
seq(d[2], d[1], length.out = 3)
seq(d[2], d[1], "year")
seq(d[1], d[2], "-6 months")
attempt(seq(d[1], d[2], "month"))
seq(d[2], by = 10, length.out = 2)
seq(d[2], by = k[1], length = 2)
seq(d[2], d[2], "day")
attempt(seq(d[2], by = "day"))
seq(d[2], by = "week", along.with = 1:2)
seq(d[2], by = "day", length.out = 0)
seq.Date(d[2], d[2] + 20, "week")
cut(d[1] + 0:9, "week")
cut(d[1] + 0:9, "week", start.on.monday = FALSE)
cut(d, "year")
cut(d[1] + 0:4, "2 days")
cut(d, "6 months")
cut(d, d[c(1, 2, 4)])
cut(d, "year", labels = FALSE)
cut(d, "year", labels = c("a", "b"))
cut(p, "day")
cut(p[1] + 0:2 * 2000, "hour")
cut(d, 2)
p
l
p + 60
p - p[1]
p[2] - p[1]
p[1] - p[1]
p + k[1]
l + 1
l[1]
l[[2]]
length(l)
names(l)
l$hour
l[1, "hour"]
is.na(l)
as.numeric(l)
rev(l)
c(l, l)
range(l, na.rm = TRUE)
mean(p, na.rm = TRUE)
diff(p)
p > "2024-03-16"
l == p
{
    y <- l
    y$mday <- y$mday + 20L
    as.Date(y)
}
format(y)
unlist(l[1])
attempt(p + p)
attempt(p * 2)
attempt(sum(p))
c(p, d[1])
c(d[1], p)
round(p, "hours")
round(p, "days")
trunc(p, "mins")
trunc(p, "months")
format(p, "%H:%M", tz = "Asia/Tokyo", usetz = TRUE)
format(p + 0.25, "%OS3")
format(p + 0.25, digits = 2)
as.character(p + 0.1)
as.character(as.POSIXct(d))
as.POSIXct("2024-01-01 10:00")
as.POSIXct(c("2024-01-01 10:00:01", "2024-01-02"))
as.POSIXct("2024-01-01T10:00:00")
as.POSIXct("2024-01-01T10:00:00+0530", format = "%Y-%m-%dT%H:%M:%S%z", tz = "UTC")
as.POSIXct("1/2/2024 1:05 PM", format = "%m/%d/%Y %I:%M %p")
as.POSIXct(1e+09)
as.POSIXct(60, origin = "2000-01-01", tz = "UTC")
as.POSIXct(NA)
as.POSIXct(d, tz = "America/New_York")
as.POSIXct(p, tz = "Europe/London")
as.POSIXlt(p, tz = "Asia/Kolkata")
as.POSIXct(l, tz = "Asia/Tokyo")
attempt(as.POSIXct(TRUE))
ny + 86400
format(ny, "%z %Z")
seq(ny, by = "day", length.out = 2)
seq(ny, by = "DSTday", length.out = 2)
seq(ny, ny + 7200, "30 min")
seq(ny, ny + 7200, length.out = 3)
seq(ny, ny + 100, by = 50)
attributes(as.POSIXlt(ny))$tzone
as.POSIXct("2024-11-03 01:30", tz = "America/New_York")
as.POSIXct("2024-03-10 02:30", tz = "America/New_York")
c(ny, p[1])
{
    y <- p
    attr(y, "tzone") <- "EST"
    y
}
strptime("x", "%F")
strptime(c("2024-02-30", "2024-02-01"), "%F")
strptime(20240102, "%Y%m%d")$mon
format(strptime("13:05", "%H:%M"), "%I %p")
strptime("2024-01-01 24:00:00", "%F %T")
strptime(d, "%F")
attempt(strptime("a"))
ISOdate(2024, 1:2, 30)
ISOdatetime(2024, 1, 2, 3, 4, 5.5, "UTC")
julian(p[1])
table(p)
summary(l)
{
    z <- data.frame(i = 1:3)
    z$t <- l
    z
}
summary(data.frame(p))
k
k[1]
k * 2
2 * k
k/7
k + 1
-k
k > 100
abs(-k)
round(k/7, 1)
sum(k, na.rm = TRUE)
mean(k, na.rm = TRUE)
median(k, na.rm = TRUE)
sd(k, na.rm = TRUE)
range(k, na.rm = TRUE)
attempt(cumsum(k))
attempt(k%%7)
attempt(k%/%7)
units(k)
{
    y <- k
    units(y) <- "weeks"
    y
}
as.numeric(k, units = "hours")
as.integer(k)
format(k/3, digits = 2)
paste(k)
as.character(k)
c(k[1], y[1])
k[1] + y[1]
k == y
diff(k)
rep(k[1], 2)
table(k)
quantile(k, na.rm = TRUE)
difftime(p[2], p[1], units = "mins")
difftime("2024-01-02", "2024-01-01")
attempt(difftime(d[1], d[2], units = "months"))
difftime(d[1], p[1])
difftime(d[3], d[1])
as.difftime(c("01:30:00", "00:00:30"))
as.difftime(90, units = "mins")
attempt(as.difftime(1))
attempt(units(1))
sort(k)
is.numeric(k)
{
    y[2] <- k[1]
    y
}
