# Without a trace the search skips hopeless removals, and must still take R's path
set.seed(7)
for (i in 1:6) {
  d <- as.data.frame(matrix(rnorm(80 * 7), 80) + rnorm(80))
  d$g <- gl(4, 20)
  d$y <- d$V1 - 0.3 * d$V2 + 0.2 * d$V3 * d$V4 + rnorm(80)
  print(step(lm(y ~ . + V3:V4 + g:V1, d), direction = "both", trace = 0)$anova)
  print(formula(step(glm(y > 0 ~ ., binomial, d), trace = 0)))
}
