library(dplyr)
library(tibble)
s <- state.x77 %>% as.data.frame() %>% rownames_to_column("state") %>% as_tibble() %>% mutate(region = state.region)
s
s %>% group_by(region) %>% summarise(pop = sum(Population), life = weighted.mean(`Life Exp`, Population), top = state[which.max(Income)])
s %>% mutate(density = Population * 1000 / Area, rank = dense_rank(desc(density))) %>% select(state, density, last_col()) %>% top_n(-3, rank)
s %>% count(region) %>% deframe()
enframe(colMeans(USArrests), "crime", "rate")
s[2:3, c("state", "HS Grad")]
tail(s, 2) %>% print(width = Inf)
