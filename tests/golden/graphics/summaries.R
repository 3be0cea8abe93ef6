pdf(NULL)
lowess(mtcars$wt, mtcars$mpg)
lowess(faithful, f = 0.2)$y[seq(1, 272, 20)]
lowess(mtcars$cyl, mtcars$mpg, f = 0.1, iter = 0)$y
lowess(1:5, c(2, 4, 6, 8, 10))$y
print(qqnorm(c(3, NA, 1, 2, 2)))
qqplot(mtcars$mpg, 1:5, plot.it = FALSE)
heatmap(as.matrix(mtcars), scale = "column")[1:2]
round(persp(outer(1:4, 1:5), theta = 30, phi = 20, expand = 0.5), 6)
stem(faithful$eruptions)
stem(mtcars$disp, scale = 2)
stem(c(-12, -3, 0, 4, 15, 22))
stem(c(rep(1, 100), 2:5))
stem(c(5, 5, 5))
dev.off()
