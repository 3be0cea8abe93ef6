# Binning and runs
err <- function(e) tryCatch(e, condition = function(c) conditionMessage(c))
cut(c(1, 5, 10), 3, dig.lab = 2); cut(c(0, 1e4, 5e4), c(0, 1e4, Inf), include.lowest = TRUE, right = FALSE, ordered_result = TRUE); cut(c(2, 2), 2); err(cut(1, c(1, 1, 2)))
findInterval(c(1, 3, NA), 1:3, rightmost.closed = TRUE); r <- rle(c(a = 1, b = 1, c = NA, d = 2)); r; inverse.rle(r); pretty(c(0.3, 97)); embed(1:4, 2); diff(1:10, 3, 2)
cummax(c(1, NA, 3)); zapsmall(c(1, 1e-20)); signif(-123456, 0); round(c(0.15, 2.675, 250), c(1, 2, -2)); choose(-1, 2); bitwXor(5L, 3L); rev(as.integer(intToBits(5))[1:4]); combn(4, 2, sum); all.equal(c(a = 1), c(b = 1.1))
