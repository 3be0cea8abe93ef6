library(dplyr); library(tidyr)
t <- read.csv("titanic.csv"); b <- read.csv("UniversalBank.csv")
full_join(count(t, pclass), count(filter(t, age > 70), pclass), by = join_by(pclass), suffix = c("", "_old")) %>% replace_na(list(n_old = 0))
