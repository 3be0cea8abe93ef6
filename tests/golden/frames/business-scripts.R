# Sales cleaning
sales <- data.frame(id=1:8, rep=c(" ann","Bob ","ANN","cy","bob","Cy",NA,"ann"), amt=c("$1,200.50","$85","n/a","$3,000","$45.25","","$990","$12"), when=c("1/15/2023","2/3/2023","2/28/2023","3/1/2023","12/31/2022","4/9/2023","5/5/2023","bad"))
sales$rep <- tools::toTitleCase(tolower(trimws(sales$rep)))
sales$amt <- suppressWarnings(as.numeric(gsub("[$,]","",sales$amt)))
sales$when <- as.Date(sales$when, format="%m/%d/%Y")
sales
str(sales)
summary(sales)
tapply(sales$amt, sales$rep, sum, na.rm=TRUE)
table(format(sales$when, "%Y-%m"), useNA="ifany")
sales[order(-sales$amt, sales$when, na.last=FALSE), ]

# Joins
cu <- data.frame(id=c(3,1,2,5), name=c("C","A","B","E"))
od <- data.frame(oid=101:106, id=c(1,1,2,4,3,1), amt=c(10,20.5,30,40,50,60))
j <- merge(cu, od, all=TRUE)
j
j[is.na(j)] <- 0
j
cu$total <- tapply(od$amt, od$id, sum)[as.character(cu$id)]
cu
str(cu)
od$name <- cu$name[match(od$id, cu$id)]
od[!duplicated(od$id, fromLast=TRUE),]
do.call(rbind, lapply(split(od, od$id), function(g) g[which.max(g$amt),]))
od$rank <- ave(-od$amt, od$id, FUN=rank)
od
stack(list(a=1:2,b=3))

# Loan table
P <- 250000
r <- .045/12
n <- 6
pay <- P*r/(1-(1+r)^-360)
s <- data.frame(month=integer(), interest=numeric(), balance=numeric())
b <- P
for (i in 1:n) { int <- b*r; b <- b+int-pay; s[i,] <- c(i,int,b) }
s
format(s, big.mark=",", nsmall=2)
print(s, row.names=FALSE, digits=4)
rbind(s, Total=colSums(s))
cat(sprintf("$%s\n", formatC(s$balance, format="f", digits=2, big.mark=",")))
prettyNum(P*100, big.mark=",")
format(P*4, scientific=FALSE, big.mark=",")
format(Sys.Date(), "%Y") > "2000"

# Rfm
set.seed(3)
tx <- data.frame(cust=sample(101:106,15,TRUE), date=as.Date("2023-01-01")+sample(300,15), amt=round(runif(15,5,200),2))
last <- tapply(tx$date, tx$cust, max)
last
as.Date(last)
rfm <- data.frame(R=as.numeric(max(tx$date))-last, F=c(table(tx$cust)), M=tapply(tx$amt,tx$cust,sum))
rfm
str(rfm)
rfm$score <- paste0(cut(rfm$R,3,3:1), cut(rfm$M, quantile(rfm$M), include.lowest=TRUE, labels=FALSE))
rfm[order(rfm$score, decreasing=TRUE),]
summary(rfm)
do.call(c, lapply(split(tx$date, tx$cust), min))
sapply(split(tx, tx$cust), nrow)
tx$gap <- ave(as.numeric(tx$date), tx$cust, FUN=function(x) c(NA,diff(x)))
head(tx)

# Survey
q <- data.frame(a=c("Agree","Neutral","Agree",NA), b=c("Disagree","Agree","Agree","Neutral"))
L <- c("Disagree","Neutral","Agree")
q[] <- lapply(q, factor, levels=L, ordered=TRUE)
sapply(q, table)
summary(q)
sapply(q, as.integer)
table(q)
table(q, useNA="always")
table(unlist(q))
q=="Agree"
q[q$a>=q$b,]
apply(q,1,function(r) sum(r=="Agree",na.rm=TRUE))
pmax(q$a,q$b)
is.na(q)
stack(lapply(q, as.character))
q$a[4] <- "Neutral"
rev(table(q$a))
median(as.integer(q$b))

# Sets and dups
a <- data.frame(id=c(1,2,2,3), v=c("a","b","b","c"))
b <- data.frame(id=c(2,4), v=c("b","d"))
a[duplicated(a)|duplicated(a,fromLast=TRUE),]
a[!a$id %in% b$id,]
unique(rbind(a,b))
merge(a,b)
merge(a,b,by="id",all.y=TRUE,suffixes=c("_a","_b"))
merge(a,b,by=0)
merge(a,b,by=NULL)[1:2,]
merge(a,b,by.x="v",by.y="v",sort=FALSE,all.x=TRUE)
anyDuplicated(a$id)
setequal(a$id,1:3)
identical(a,a[,])
all.equal(a,b)
all(a==a)
a[do.call(order,rev(a)),]
table(duplicated(a))
cumsum(!duplicated(a$id))
sequence(table(a$id))
make.unique(a$v)
a[rep(1:2,2:1),]
a[-which(a$id==9),]
a[NA,][1,]
a[c(1,NA),]
head(a,-1)
a[nrow(a):1,]
a[a$id>1,"v"]
a[,2][2]
a[2,][2]
a[[2,2]]
a[cbind(1:2,1:2)]
replace(a,a=="b",NA)
within(a, v[id==2] <- "z")
a[order(-xtfrm(a$v)),]
split(a,1:2)
colnames(a[1])
a[5,"new"] <- TRUE
a
