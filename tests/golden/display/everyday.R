# Printing as it comes up in course scripts.
x <- c(a=1.5,b=2)
print(x, 3); print("a", quote=F); print(paste("a", 1), quote = FALSE); print(NULL); print(list(NULL)); print(NA_character_); invisible(print(1))
print(format(1234567.891, big.mark=",", nsmall=2)); format(0.256*100, digits=3); format(1e6, scientific=F); format(12345678, scientific=TRUE); format(c(10,200), width=8); format("a", width=10, justify="right"); format(-1.5); format(123456789012345678, scientific=FALSE, big.mark=","); format(NaN); format(Inf, nsmall=2); format(1/3, digits=20); format(100, nsmall=2, big.mark=","); format(TRUE); format(c(0.001,0.0001), scientific=FALSE); format(1e-15,scientific=F,digits=3)
format(head(iris,2), digits=2); format(cor(mtcars[1:3]), digits=2); format(table(mtcars$cyl)); format(prop.table(table(mtcars$cyl))*100, digits=3); noquote(format(x)); format(summary(mtcars$mpg)); format(as.Date("2020-01-01"), "%d %b"); format(list(a=1,b=list(c=2,d="e"))); format(iris[0,]); format(factor(c("a","bbb")),width=5)
print(table(mtcars$cyl), row.names=FALSE); print(head(iris,2), row.names=F, digits=2); print(summary(iris), digits=2); print(factor(1:3), digits=2); print(1:3, row.names=FALSE); print(cor(mtcars[1:3]), digits=2, cutoff=0.3)
mean(1:3) -> m; cat("Mean:", m, "\n"); cat(sprintf("%-10s %6.2f\n", names(x), x), sep=""); cat(x, sep=", "); cat("\n"); cat(1e-300, 1e5+1, 1e15, 1e-4, TRUE, NULL, NA, "\n"); cat(as.Date("2020-01-01"), "\n"); cat(table(1:2), matrix(1:4,2), "\n"); cat("a\tb\n"); cat(rep("-",5), "\n", sep=""); cat("x", "y", sep="\t", "\n"); cat("A", "\n", "B", "\n"); cat(pi, digits=3, "\n"); cat("a", file=stdout()); cat("\n"); cat("e", file=stderr()); f <- tempfile(); cat("a\n", file=f); cat("b\n", file=f, append=TRUE); readLines(f)
f <- function(x, ...) {
  # comment
  if (x > 1) "a" else { y <- 2; y }
}
f; print(f); list(f=f); format(f); str(f)
print.temp <- function(x, ...) { cat("T\n"); NextMethod() }; structure(1, class="temp"); toString.temp <- function(x, ...) "tt"; toString(structure(1,class="temp"))
format.temp <- function(x, ...) paste0(NextMethod(), "C"); format(structure(1.234, class="temp"), nsmall=3); summary.temp <- function(object, ...) NextMethod(); summary(structure(1:3,class="temp"))
str.thing <- function(object, ...) cat(" a thing\n"); str(structure(1,class="thing")); str(list(a=structure(1,class="thing"), b=2))
print.tbl <- function(x, ...) { cat("tbl\n"); NextMethod(); }; structure(data.frame(a=1), class=c("tbl","data.frame"))
str(t.test(1:10)); str(summary(iris)); str(Sys.Date()>1); str(1:3, comp.str="x"); str(mtcars, give.attr=FALSE); str(state.x77); str(letters[1:3]); str("a"); str(ToothGrowth$supp); str(list(a=NULL)); str(c(1.123,1000.5)); str(c(123456,1234567)); str(100000*1:3); str(-1:1/3)
summary(as.character(1:3)); summary(c(TRUE,FALSE)); summary(mtcars[mtcars$cyl>10,1:2]); summary(airquality$Ozone); summary(as.factor(mtcars$hp)); by(mtcars$mpg, mtcars$am, summary); aggregate(mpg~am, mtcars, summary); do.call(rbind, lapply(iris[1:2], summary)); summary(iris)[,1]; summary(iris)[4,]; summary(scale(mtcars[1:2])); as.numeric(summary(1:4)); names(summary(1:4)); data.frame(unclass(summary(1:4))); summary(1:4)["Mean"]*2; as.matrix(summary(1:4)); summary(data.frame(f=factor(c(NA,NA)),g=factor(c("","a"))))
summary(data.frame(x=c(1.5,2.25),when=as.Date(c(NA,"2020-01-01")))); summary(as.Date("2020-01-01")+0:3)[2]; summary(table(iris$Species)); summary(cor(mtcars[1:2])); summary(split(1:4,1:2)); summary(c(a=1)); summary(1e6*1:3); summary(c(1e15,2e15)); summary(-3:3/1e5)
c(noquote("a"),"b"); noquote(1:2); noquote(list("a")); noquote(NA_character_); print(noquote("a"), quote=TRUE); noquote(table(1)); noquote(data.frame(a="x"))
d <- data.frame(a=1:2, b=c("long text here that is wide", "x")); d$c <- list(iris, lm); names(d)[1] <- NA; d[1:2]; data.frame(x=c(a=1,b=2)); data.frame(a=character()); data.frame(a=NA_character_, b=NA_real_); t(head(iris,2)); as.matrix(head(iris,2)); data.frame(x=I(matrix(1:4,2))); data.frame(p=as.POSIXct("2020-01-01 10:00:00",tz="UTC")+c(0,NA))
options(digits=4); head(mtcars,2); 1234.5678; list(pi); table(1)/3; str(pi); options(digits=7); options(scipen=10); summary(c(1e-7,1e9)); str(1e10); format(1e10); data.frame(a=1e-8); options(scipen=0)
print(c(a="x"), right=TRUE); print(letters, width=40); print(matrix(1:4,2), zero.print=".");
