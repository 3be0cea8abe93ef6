library(dplyr); library(tidyr)
t <- read.csv("titanic.csv"); b <- read.csv("UniversalBank.csv")
set.seed(2); tr <- b %>% sample_frac(0.6); te <- anti_join(b, tr, by = "ID"); dim(te); head(tr$ID)
