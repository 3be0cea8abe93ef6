sales <- c(Jan = 120, Feb = 135.5, Mar = 98, Apr = 160, May = 171.25, Jun = 143)
diff(sales); round(100 * diff(sales) / head(sales, -1), 1); diff(sales, lag = 3)
cummax(sales); cumsum(sales) / seq_along(sales); rev(sort(sales))[1:2]
which(sales > 140); names(which.min(sales)); sales[c("Jan", "Dec")]
rowMeans(embed(sales, 3))
scale(sales)
rle(sales > 130)
split(sales, rep(c("Q1", "Q2"), each = 3))
append(sales, c(Bonus = 5), after = 2); summary(sales)
