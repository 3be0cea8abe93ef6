for (s in c("1 ", " 1", " T", "true", "F", "0x1A", "1L", "NA ", "1e3", "1d3", "1.", "-", "+5",
            "nan", "-Inf", " 1.5 ", "2147483647", "2147483648", "007", "")) {
  str(type.convert(s, as.is = TRUE))
}
type.convert(c("b", "a", "NA", ""), as.is = FALSE)
type.convert(c("1,5", "-"), dec = ",", na.strings = "-", as.is = TRUE)
type.convert(matrix(c("1", "2", "3", "4"), 2), as.is = TRUE)
str(type.convert(data.frame(a = c("1", "2"), b = c("x", "y")), as.is = FALSE))
str(read.csv(text = "a,b\n1, NA\n2, 3"))
str(read.csv(text = 'a,b,c\n"NA", T,\nx, F,'))
str(read.csv(text = "a,b"))
str(read.csv(text = "a,b,c,d,e\ntrue,1 ,x,2020-01-31,7",
             colClasses = c("logical", "integer", "NULL", "Date", "factor")))
str(read.csv(text = "a,b\nx,y", as.is = "b"))
str(read.csv(text = "a,b\n1,-99\n-99,2.5", na.strings = -99))
