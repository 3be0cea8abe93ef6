library(nnet)
set.seed(1)
for (fit in list(nnet(Species ~ ., iris, size = 2, trace = FALSE),
                 nnet(mpg ~ wt, mtcars, size = 1, skip = TRUE, linout = TRUE, trace = FALSE),
                 nnet(factor(am) ~ wt, mtcars, size = 2, trace = FALSE))) {
  str(fit[c("nunits", "nconn", "conn", "nsunits")])
}
