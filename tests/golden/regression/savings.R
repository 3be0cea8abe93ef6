fit <- lm(sr ~ pop15 + pop75 + dpi + ddpi, LifeCycleSavings)
summary(fit); confint(fit, level = 0.9); anova(fit)
round(cov2cor(vcov(fit)), 3); sigma(fit); summary(fit)$fstatistic
head(sort(cooks.distance(fit), decreasing = TRUE), 3); which(hatvalues(fit) > 2 * mean(hatvalues(fit)))
summary(influence.measures(fit))
coef(update(fit, subset = rownames(LifeCycleSavings) != "Libya"))
