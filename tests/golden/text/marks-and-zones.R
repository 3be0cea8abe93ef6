# The decimal mark reaches every conversion to text, but no file or code
options(OutDec = ",")
paste(1.5)
paste0(c(1.5, 2), "%")
factor(2.5)
cut(1, c(0.5, 1.5))
write.csv(data.frame(a = 1.5))
deparse(1.5)
options(OutDec = ".")

# Dates as names
days <- as.Date("2020-01-01") + 0:1
setNames(1:2, days)
make.names(days)
prettyNum(days)

# An empty zone is the session's
late <- as.POSIXct("2023-03-11 22:30:00", tz = "America/New_York")
strftime(late)
as.POSIXct(late, tz = "")
format(late, tz = "")
as.POSIXlt(late)

# Several formats at once
sprintf(c("%d a", "%03d b", "%d a"), 1:6)
format(days[1] + 0:3, c("%Y", "%d"))
as.Date(c("2020-01-02", "03/04/21"), c("%F", "%d/%m/%y"))

# Splitting by pattern
strsplit(c("a  b ", " a", ""), " +")
strsplit("a|b,c", "\\||,")
strsplit("aab", "^a")
strsplit("abc", "x*")
