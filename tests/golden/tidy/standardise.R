library(dplyr); library(tidyr)
library(readr)
t <- read.csv("titanic.csv"); b <- read.csv("UniversalBank.csv")
read_csv("Utilities.csv") %>% mutate(across(where(is.numeric), ~ (.x - mean(.x)) / sd(.x)))
