for (e in expression(x^3, 3*x^2+2*x+1, sin(x)*cos(x), exp(-x^2/2), log(x), 1/x, sqrt(x), x/(1+x), 2^x, tan(x), (x+1)^2, -x, a*x-b*x^2, log(1+x^2), pnorm(x), dnorm(2*x), cos(2*x), x^-2, sqrt(1-x^2), 1/(1+exp(-x)), (100-2*x)*x, atan(x), acos(x), log10(x), x^1)) { print(D(e, "x")); print(D(D(e, "x"), "x")) }
f <- deriv(~ x^2 * y, c("x", "y"), function.arg = TRUE); f(1:2, 3)
x <- 2; eval(deriv(~ x^3, "x"))
tryCatch(D(quote(abs(x)), "x"), error = conditionMessage)
