# A text response, with missing predictors
library(nnet)
a <- airquality; a$Month <- month.abb[a$Month]
m <- multinom(Month ~ Ozone + Wind, a, trace = FALSE, reltol = 1e-13, maxit = 500)
round(summary(m)$standard.errors, 2)
nrow(fitted(m)); predict(m, a[3:6, ]); round(predict(m, a[4:5, ], type = "probs"), 2)
round(extractAIC(m), 2)
t <- broom::tidy(m); as.data.frame(t[1:3, 1:2])
round(summary(m, Wald.ratios = TRUE)$Wald.ratios, 1)
