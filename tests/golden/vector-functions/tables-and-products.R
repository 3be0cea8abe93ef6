# Market basket
b <- list(c("milk","bread"), c("beer","milk","eggs"), "bread")
it <- sort(unique(unlist(b)))
M <- t(sapply(b, function(x) it %in% x))
colnames(M) <- it
M
M*1
colMeans(M)
crossprod(M)
Reduce(intersect, b[1:2])
table(rep(seq_along(b), lengths(b)), unlist(b))
sapply(b, paste, collapse=",")
rowSums(M[,c("milk","bread")])==2
which(M, arr.ind=TRUE)
storage.mode(M) <- "integer"
M
split(rep(1:3, lengths(b)), unlist(b))

# Markov
P <- matrix(c(.9,.2,.1,.8),2,dimnames=list(from=c("A","B"),to=c("A","B")))
P
P%*%P
s <- c(A=1,B=0)
for(i in 1:3) s <- s%*%P
s
drop(s)
solve(t(diag(2)-P+1), c(1,1))
solve(P)
t(P)
P["A",]
diag(P)
P[,"B",drop=FALSE]
as.data.frame(P)
as.data.frame(as.table(P))
apply(P,1,rev)
upper.tri(P)
det(P)
P^2
cbind(P,z=1)
rowSums(P)

# Repeats in tables and matrices
counts <- table(c(1, 1, 2), c(1, 2, 2))
unique(counts)
duplicated(counts)
tcrossprod(counts)
unique(cbind(a = 1:2, b = 1:2), MARGIN = 2)
anyDuplicated(rbind(1:2, 3:4, 1:2))

# Attributes and lists
x <- 1:2
mostattributes(x) <- list(names = c("a", "b", "c"), dim = 3, unit = "kg")
x
as.numeric(list(1, numeric(0)))
