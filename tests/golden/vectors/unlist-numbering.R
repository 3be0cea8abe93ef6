# An only unnamed element takes its list's name without a number
unlist(list(b = list(1, c = 2))); unlist(list(b = list(c = 2, 1))); unlist(list(b = list(1, c = 2, 3)))
unlist(list(b = c(1, c = 2))); unlist(list(b = list(1, list(c = 2)))); unlist(list(b = list(1, c(c = 2))))
unlist(list(b = list(1, c = 2:3))); unlist(list(b = list(c = 2, 3:4))); unlist(list(b = list(list(c = 2, 3), d = 1)))
