"""lubridate: dates and times."""

R_PACKAGE = "lubridate"
