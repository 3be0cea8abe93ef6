
grade <- function(s) switch(s, A = , B = "good", C = { cat("hm\n"); "fair" }, stop("unknown: ", s))
for (s in c("A","B","C")) print(grade(s)); r <- tryCatch(grade("Z"), error = function(e) e); print(r)
print(switch(3, "a", "b")); switch(2, "a", "b"); switch("z", a = 1); x <- switch("z", a = 1); x
for (i in 1:4) { switch(as.character(i), "2" = next, "4" = break); print(i) }
f <- function(type = c("mean","median"), ...) { type <- match.arg(type); switch(type, mean = mean(c(...)), median = median(c(...))) }; f("med", 1, 2, 9)
do.call(switch, list("b", a = 1, b = 2)); switch(EXPR = "a", a = invisible(1)); (switch(NA, 1)); switch(NA_character_, `NA` = 1, 2)
