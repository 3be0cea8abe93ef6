attempt <- 0
flaky <- function() { attempt <<- attempt + 1; if (attempt < 3) stop("timeout #", attempt); "ok" }
repeat { r <- tryCatch(flaky(), error = function(e) e, finally = cat("tried\n")); if (!inherits(r, "error")) break; print(r) }
r
w <- tryCatch(as.integer("x"), warning = identity); class(w); w
withCallingHandlers({ message("loading"); cat("done\n") }, message = function(m) { cat("LOG:", conditionMessage(m)); invokeRestart("muffleMessage") })
e <- simpleError("bad input"); tryCatch(stop(e), error = function(err) conditionCall(err))
tryCatch(stopifnot("x must be positive" = -1 > 0), error = conditionMessage)
tryCatch(stopifnot(all.equal(1, 1.1)), error = conditionMessage)
tryCatch(match.arg("z", c("mean", "median")), error = conditionMessage)
