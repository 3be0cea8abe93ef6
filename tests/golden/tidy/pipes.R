library(magrittr)
library(dplyr)
x <- c(4, 9, 16)
x %<>% sqrt
x %>% sum %>% log %>% round(digits = 2)
faithful %$% cor(eruptions, waiting)
faithful %>% { c(nrow(.), ncol(.)) }
faithful %>% lm(waiting ~ eruptions, data = .) %>% coef
faithful %>% use_series(waiting) %>% divide_by(60) %>% head(3)
women %>% set_colnames(c("h", "w")) %>% head(2)
