library(readr)
library(dplyr)
writeLines(c("# export", "Order ID,Amount,Date,Paid", "1,\"1,200\",03/15/2024,yes", "2,-,04/01/2024,no"), "o.csv")
o <- read_csv("o.csv", comment = "#", na = "-", col_types = cols(Date = col_date("%m/%d/%Y"), Paid = col_factor()))
o
o %>% rename_with(~ gsub(" ", "_", tolower(.x))) %>% glimpse()
write_rds(o, "o.rds"); dim(read_rds("o.rds"))
read_csv("o.csv", skip = 2, col_names = FALSE)
parse_double(c("1.5", "2")); parse_logical(c("T", "F"))
