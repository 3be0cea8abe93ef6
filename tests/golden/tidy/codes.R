library(stringr)
library(dplyr)
p <- data.frame(code = c("us-001-A", "DE-17-b", "fr-2045-C"), phone = c("(555) 123-4567", "555.987.6543", "5550001111"))
p %>% mutate(country = str_to_upper(str_sub(code, 1, 2)), n = as.integer(str_extract(code, "\\d+")), digits = str_replace_all(phone, "\\D", ""), nice = str_replace(digits, "(...)(...)(....)", "\\1-\\2-\\3"))
p %>% filter(str_ends(code, "[A-Z]"))
x <- "hello"; str_sub(x, 1, 1) <- "J"; x
str_split(p$code, "-") %>% sapply(`[`, 2)
str_locate_all("banana", "an"); str_unique(c("a", "a")); str_equal("a", "A", ignore_case = TRUE)
