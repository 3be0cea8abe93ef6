res <- list(); for (k in c("a","b")) { res[[k]] <- numeric(3); for (i in 1:3) res[[k]][i] <- i * nchar(k) }; str(res)
keep <- res; res[["a"]][2] <- 99; keep$a; res$a
acct <- structure(list(bal = 0, log = character()), class = "acct")
for (i in 1:3) { old <- acct; acct$bal <- acct$bal + i; acct$log[i] <- paste("dep", i) }; unclass(acct); old$bal
cnt <- c(); for (w in c("x","y","x")) cnt[w] <- if (is.null(cnt) || is.na(cnt[w])) 1 else cnt[w] + 1; cnt
