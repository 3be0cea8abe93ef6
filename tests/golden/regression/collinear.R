d <- transform(mtcars, kg = wt * 453.6); m <- lm(mpg ~ wt + kg + hp, d); summary(m); alias(m)
X <- model.matrix(~ disp + hp + wt, d); round(kappa(X, exact = TRUE), 1)
1 / (1 - summary(lm(disp ~ hp + wt, d))$r.squared); coef(lm(resid(lm(mpg ~ hp, d)) ~ resid(lm(wt ~ hp, d))))[2]
