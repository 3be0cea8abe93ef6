# Loop aliases
x <- c(1, 2); fs <- list(); for (i in 1:2) { x[i] <- 0; fs[[i]] <- local({ y <- x; function() y }) }; fs[[1]]()
e <- new.env(); e$v <- c(1, 2); for (i in 1:2) { w <- e$v; e$v[i] <- 9 }; w
f <- function() { z <- c(0, 0); z[1] <- z[1] + 1; z }; f(); f()
x <- c(1, 2); x[1] <- 5; r <- x + { x[2] <- 100; 0 }; r; l <- list(v = c(1, 2)); l$v[1] <- 3; k <- l; l$v[2] <- 4; k$v
g <- function() { x[1] <<- -1; 1 }; y <- x; for (i in 1:2) g(); y; a <- structure(1, k = x); x[2] <- 0; attr(a, "k"); s <- sapply(1:2, function(i) { x[i] <<- i; x }); s
