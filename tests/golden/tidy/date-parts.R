library(dplyr)
library(lubridate)
s <- data.frame(day = c("01/15/2023", "02/20/2023", "02/25/2023", "11/03/2024"), sales = c(10, 25, 5, 40))
s <- s %>% mutate(day = mdy(day), year = year(day), month = month(day, label = TRUE), wd = wday(day))
s
s %>% group_by(m = floor_date(day, "month")) %>% summarise(sales = sum(sales))
s %>% filter(day >= ymd("2023-02-01")) %>% mutate(q = quarter(day), due = day + days(30))
