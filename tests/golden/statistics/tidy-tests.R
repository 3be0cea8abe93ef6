# Tests as tables, and measures of shape
m <- lm(mpg ~ wt, mtcars)
for (t in list(t.test(mpg~am,mtcars), t.test(mpg~am,mtcars,var.equal=TRUE), t.test(1:5), chisq.test(1:3), var.test(mpg~am,mtcars), cor.test(1:5,c(2,5,1,9,9)), prop.test(1:3,c(9,9,9)), fisher.test(diag(2)), wilcox.test(1:4), lmtest::resettest(m))) print(broom::tidy(t))
e1071::skewness(mtcars$mpg)
e1071::kurtosis(mtcars$mpg)
psych::describeBy(mpg + wt ~ am, data = mtcars)
