# Editing calls
cl <- quote(mean(x, na.rm = TRUE)); as.list(cl); cl$trim <- 0.1; cl[[1]] <- as.name("median"); cl; cl[-2]
bquote(a + .(1:3) * .("s")); bquote(f(..(list(1, 2))), splice = TRUE); substitute(a * b, list(a = quote(x + y)))
ex <- expression(a = 1, b + 2); ex; ex[2]; length(ex); str(ex); str(cl); str(quote(a))
all.names(quote(a + f(b))); call("round", 2.5); str2lang("x[1]$b"); class(quote((a))); class(quote(a <- 1))
deparse(quote(function(x, y = 2) -(1 + x)^2)); quote(`a b` + !c); match.call(sd, quote(sd(1:3, TRUE)))
