pdf(NULL)
h <- hist(mtcars$mpg)
h
str(hist(faithful$eruptions, breaks = 20, plot = FALSE))
hist(precip, breaks = "FD", plot = FALSE)$breaks
hist(precip, breaks = "Scott", plot = FALSE)$counts
hist(1:10, breaks = c(0, 2, 5, 10), right = FALSE, plot = FALSE)
hist(c(0.1 + 0.2, 0.3, 0.7, NA, Inf), breaks = seq(0, 1, 0.1), plot = FALSE)$counts
hist(c(5, 5, 5), plot = FALSE)$breaks
hist(c(-3.2, 0, 1e3), nclass = 3, plot = FALSE)$breaks
hist(iris$Sepal.Width, breaks = function(x) 4, plot = FALSE)$mids
c(nclass.Sturges(precip), nclass.scott(precip), nclass.FD(precip), nclass.FD(c(rep(0, 40), 1:6)))
tryCatch(hist(1:10, breaks = 2:5), error = conditionMessage)
tryCatch(hist(iris$Species), error = conditionMessage)
tryCatch(hist(1:10, c(0, 2, 10), freq = TRUE), warning = conditionMessage)
dev.off()
