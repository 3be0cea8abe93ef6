# Rows that share a key come out shuffled, and a checksum of the order shows any difference.
keyed <- function(rows, keys) {
  data.frame(k = sample(keys, rows, TRUE), j = sample(c("a", "B", NA), rows, TRUE))
}
checksum <- function(ids) round(sum(ids * sqrt(seq_along(ids)), na.rm = TRUE))
for (seed in 1:40) {
  set.seed(seed)
  rows <- sample(c(3, 9, 10, 40, 130, 400), 2, TRUE)
  keys <- sample(c(2, 10, 100), 1)
  x <- cbind(keyed(rows[1], keys), left = seq_len(rows[1]))
  y <- cbind(keyed(rows[2], keys), right = seq_len(rows[2]))
  both <- merge(x, y, by = if (seed %% 2) "k" else c("k", "j"),
                all.x = seed %% 3 == 0, all.y = seed %% 5 == 0, sort = seed %% 7 > 1)
  cat(seed, nrow(both), checksum(both$left), checksum(both$right), "\n")
}
