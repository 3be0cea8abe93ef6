library(dplyr); library(tidyr)
t <- read.csv("titanic.csv"); b <- read.csv("UniversalBank.csv")
b %>% mutate(dec = ntile(-Income, 10)) %>% group_by(dec) %>% summarise(lift = mean(PersonalLoan) / mean(b$PersonalLoan))
