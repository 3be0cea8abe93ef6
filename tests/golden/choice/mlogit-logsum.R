library(mlogit)
set.seed(3)
W <- data.frame(id=1:300, price.A=runif(300,1,3), price.B=runif(300,1,3), price.C=runif(300,1,3), feat.A=rbinom(300,1,.3), feat.B=rbinom(300,1,.3), feat.C=rbinom(300,1,.3), inc=rnorm(300))
W$brand <- c("A","B","C")[max.col(-1.5*W[2:4]+W[5:7]-log(-log(matrix(runif(900),300))), "first")]
L <- dfidx(W, shape="wide", choice="brand", varying=2:7)
ml <- mlogit(brand ~ price + feat | inc, L)
head(logsum(ml))
head(index(ml),2)
head(idx(ml),2)
