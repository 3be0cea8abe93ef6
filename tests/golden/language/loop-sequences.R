s <- 0; for (v in list(1, "a", NULL, 1:2)) print(v); for (d in as.Date("2020-01-01") + 0:1) print(d); for (l in factor(c("b","a"))) print(l); for (z in c(NA, 1L)) print(z)
i <- 0; repeat { i <- i + 1; if (i %% 2) next; if (i > 5) break; print(i) }; while (FALSE) 1; x <- 1:3; for (k in x) { x[2] <- 10L; print(k) }; for (k in NULL) 1; k
for (col in iris[1:2, 4:5]) print(col); for (e in expression(a, 1)) print(e); for (i in seq(1, 10, 4)) cat(i, "")
