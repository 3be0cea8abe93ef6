library(dplyr)
library(tibble)
m <- mtcars %>% as_tibble(rownames = "model") %>% mutate(am = factor(am, labels = c("auto", "manual")), make = sub(" .*", "", model))
m
m %>% add_count(make) %>% filter(n > 2) %>% summarise(across(c(mpg, wt), mean))
m %>% group_by(cyl, am) %>% summarise(mpg = mean(mpg)) %>% summarise(gap = diff(mpg))
m %>% group_by(am) %>% select(mpg) %>% slice(1)
m %>% group_by(am) %>% group_walk(~ cat(nrow(.x), "\n"))
