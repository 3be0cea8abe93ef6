readr::parse_datetime(c("2020-01-02T03:04:05+02:00","2020-01-02T03:04:05Z", "2020-01-02 03:04"))
readr::read_csv(I("t\n2020-01-02T03:04:05+02:00\n"), show_col_types=FALSE)$t
lubridate::ymd_hms("2020-01-02T03:04:05+02:00")
data("Grunfeld", package="plm"); plm::vcovHC(plm::plm(inv~value, Grunfeld))
library(lubridate, warn.conflicts = FALSE)
ymd_hms(c("2020-01-02 03:04:05 -0530", "2020-07-02T03:04:05Z", "2020-07-02 03:04:05", NA), tz = "America/New_York", quiet = TRUE)
as_datetime("2020-01-02T00:30:00+01"); ymd_hm("2020-01-02 03:04", "2020-01-03 03:04")
