spline(1:4, c(1, 4, 9, 20), n = 5); y <- c(1, 4, 9, 20, 3, 2)
splinefun(1:6, y)(c(0, 1.5, 3.3, 7)); splinefun(1:6, y, "natural")(c(-3, 1.5, 9)); splinefun(1:6, y)(2, deriv = 1); spline(1:3, c(1, 5, 2), xout = 2.5)
s <- stepfun(1:3, c(0, 1, 2, 4)); s; s(c(0, 1, 1.5, 3, 9)); stepfun(1:3, c(0, 1, 2, 4), right = TRUE)(c(0, 1, 1.5, 3, 9)); ecdf(1:9)
m <- nlm(function(x, a) sum((x - a)^2) + 1, c(10, 10), a = c(3, 5), hessian = TRUE); names(m); round(m$estimate, 3); round(m$hessian, 2)
m <- nlminb(c(a = 1, b = 1), function(x) sum((x - 2)^2), upper = c(1.5, 9)); round(m$par, 4); m$objective; m$convergence
pbirthday(23); pbirthday(50, coincident = 3); qbirthday(); qbirthday(0.9, coincident = 4)
