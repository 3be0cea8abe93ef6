f <- tempfile(fileext=".csv"); write.csv(head(iris,3), f); cat(readLines(f), sep="\n"); d <- read.csv(f, row.names=1, stringsAsFactors=TRUE); str(d)
write.table(d, f, sep="\t", quote=FALSE, col.names=NA); read.delim(f); read.table(f, header=TRUE, sep="\t", na.string="?", nrows=2)
f <- tempfile(fileext=".csv.gz"); write.csv(women, gzfile(f), row.names=FALSE); head(read.csv(f))
d <- tempfile(); dir.create(d); for (i in 1:3) write.csv(data.frame(i, x=i^2), file.path(d, sprintf("m%02d.csv", i)), row.names=FALSE)
do.call(rbind, lapply(list.files(d, pattern="\\.csv$", full.names=TRUE), read.csv)); basename(Sys.glob(file.path(d,"*.csv")))
d <- read.table(header=TRUE, text="
 id  name   score
  1 'Ann B'  9.5  # top
  2  Bob     NA
"); d; read.csv(text="a,b\n01,x\n02,y", colClasses=c(a="character"))$a; read.csv(textConnection("a b,1c\n1,2"), check.names=FALSE); scan(text="a,b", what="", sep=","); read.csv2(text="a;b\n1,5;2"); read.csv(text="d\n2024-01-02", colClasses="Date")$d
