# symnum, formatDL and object.size.
symnum(cor(mtcars[1:5])); symnum(cor(iris[1:4]), abbr.colnames = FALSE, diag.lower.tri = FALSE); symnum(c(TRUE, FALSE))
symnum(c(0.001, 0.03, 0.5, NA), corr = FALSE, na = FALSE, cutpoints = c(0, 0.001, 0.01, 0.05, 0.1, 1), symbols = c("***", "**", "*", ".", " "))
writeLines(formatDL(c("a", "bb"), c("one", strrep("two words ", 12)))); formatDL(c("a", "bb"), c("one", "two"), style = "list")
object.size(1:10); object.size(c(1, 2, 3)); object.size(letters); object.size(iris); object.size(list()); object.size(NULL)
object.size(mtcars); object.size(matrix(0, 10, 10)); format(object.size(numeric(1e4)), units = "auto")
print(object.size(numeric(1e6)), units = "MB"); format(object.size(numeric(1e3)), units = "auto", standard = "SI")
