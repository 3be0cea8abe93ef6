set.seed(4); flips <- sample(c("H", "T"), 30, TRUE); r <- rle(flips); r; max(r$lengths[r$values == "H"]); identical(inverse.rle(r), flips)
walk <- cumsum(ifelse(flips == "H", 1, -1)); walk; which(walk == 0); max(cummax(walk) - walk); sign(diff(walk))[1:5]
table(head(flips, -1), tail(flips, -1)); tabulate(r$lengths); unsplit(split(1:4, c(1, 2, 1, 2)), c(1, 2, 1, 2)); mapply(identical, 1:2, c(1L, 3L))
