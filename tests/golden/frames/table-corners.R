# Table corners
err <- function(e) tryCatch(e, condition = function(c) conditionMessage(c))
t <- table(a = c(1, 1, 2, NA), b = c("x", "y", "x", "x"), useNA = "ifany"); t; addmargins(t, 1, mean); t[1, ]; t / 2; t > 0; summary(t); marginSums(t, "b"); print(t, zero.print = "."); as.data.frame.matrix(t[1:2, ])
u <- table(mtcars$cyl); sort(u, TRUE); rev(u); u[u > 100]; u["4"]; cumsum(u); str(u); which.max(u); cbind(u, prop.table(u)); t(u); head(u, 2); data.frame(u); unique(u); c(u); dput(u); table(1:3, exclude = 2); err(table(1:2, 1:3))
