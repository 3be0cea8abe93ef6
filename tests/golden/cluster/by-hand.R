# A small distance matrix, as in an exam
m <- matrix(c(0, 9, 3, 6, 11, 9, 0, 7, 5, 10, 3, 7, 0, 9, 2, 6, 5, 9, 0, 8, 11, 10, 2, 8, 0), 5,
            dimnames = list(LETTERS[1:5], LETTERS[1:5]))
for (method in c("single", "complete", "average", "mcquitty", "median")) {
  hc <- hclust(as.dist(m), method)
  print(cbind(hc$merge, hc$height))
}
hc
str(hc)
cophenetic(hclust(as.dist(m)))
cutree(hclust(as.dist(m)), h = c(2, 5.5, 10))
cutree(hclust(as.dist(m)), 1:5)
hclust(dist(scale(USArrests[, c("Murder", "Assault", "UrbanPop")]), method = "manhattan"), method = "average")
