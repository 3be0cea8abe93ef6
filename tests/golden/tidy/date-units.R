library(lubridate)
d <- ymd(c("2024-02-29", "2023-01-01", NA, "1969-12-31"))
for (u in c("day", "week", "month", "quarter", "year")) { print(floor_date(d, u)); print(ceiling_date(d, u)) }
days_in_month(d); leap_year(d); leap_year(c(1900, 2000))
str(list(year(d), month(d), day(d), wday(d), yday(d), week(d), quarter(d)))
wday(d, label = TRUE, week_start = 1); month(3, label = TRUE)
mdy_hm("3/5/2024 1:05 PM"); ymd_hms("2024-03-05T10:00:01Z"); ym("2024-03"); my("Mar 2024")
make_date(2024, 1:2, 30); ymd(c(20240105, NA)); dmy("1st March 21"); d + weeks(2)
days_in_month(1:3)
