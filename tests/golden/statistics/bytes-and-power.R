x <- charToRaw("Hi!"); x; rev(x); as.integer(x); rawToChar(rev(x)); as.raw(255); paste(intToBits(5)[1:4]); class(x)
power.anova.test(4, 5, 1, 3); round(power.anova.test(groups = 3, between.var = 1, within.var = 3, power = .8)$n, 2)
cov.wt(women, 1:15, cor = TRUE); pairwise.prop.test(table(mtcars$cyl, mtcars$am), correct = FALSE)
