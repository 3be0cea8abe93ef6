for (name in c("iris", "mtcars", "USArrests", "airquality", "cars", "faithful", "women", "ToothGrowth",
               "PlantGrowth", "trees", "swiss", "longley", "chickwts", "InsectSprays", "warpbreaks",
               "sleep", "anscombe", "attitude", "pressure", "state.name", "state.abb", "state.x77",
               "state.region", "precip", "rivers", "Titanic", "HairEyeColor", "UCBAdmissions")) {
  str(get(name))
}
tail(longley, 2); head(as.matrix(faithful), 2); colSums(state.x77)
iris <- 1; print(data(iris)); dim(iris)
data("mtcars", "cars", package = "datasets"); data(list = "women"); ls()
tryCatch(data(nope), warning = conditionMessage)
