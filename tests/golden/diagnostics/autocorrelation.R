# Autocorrelation in residuals
r <- residuals(lm(Employed ~ GNP, longley))
acf(r, plot = FALSE, lag.max = 5)
pacf(r, plot = FALSE, lag.max=4)
Box.test(r, lag = 3, type = "Ljung-Box")
acf(r, type = "covariance", lag.max = 2, plot = FALSE)
Box.test(r, 3, fitdf = 1)
