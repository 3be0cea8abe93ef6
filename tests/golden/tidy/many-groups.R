library(dplyr); library(tidyr)
t <- read.csv("titanic.csv"); b <- read.csv("UniversalBank.csv")
b %>% group_by(Age) %>% summarise(n = n(), i = mean(Income), s = sd(CCAvg), m = median(Income), k = sum(Online == 1), d = n_distinct(Family)) %>% print(n = 45)
