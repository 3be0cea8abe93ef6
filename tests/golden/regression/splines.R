# Regression splines, and their predictions
library(splines)
bs(c(1,NA,3,4), degree=1)
ns(1:5,df=2)
ns(1:4)
ns(1:6, df=3, intercept=TRUE)[,]
bs(1:6, df=5, intercept=TRUE)[,]
f <- lm(mpg ~ bs(hp, 5) + ns(wt, 3), mtcars)
f
predict(f, data.frame(hp=c(20,100,400,NA), wt=c(1,3,7,2)))
predict(lm(mpg ~ splines::ns(wt, knots=3), mtcars), data.frame(wt=2))
