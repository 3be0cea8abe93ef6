# Switch corners
err <- function(e) tryCatch(e, condition = function(c) conditionMessage(c))
for (v in list(2, 2.9, 0, 5, "b", "z", NA_character_, TRUE)) print(err(switch(v, a = "A", b = , c = "C")))
err(switch(c("a", "b"), a = 1)); err(switch(NULL)); err(switch(factor("b"), a = 1, b = 2)); err(switch("z", 1, 2)); switch("NA", `NA` = 1); x <- for (i in NULL) 1; x; i <- 0; repeat if ((i <- i + 1) > 2) break; i
