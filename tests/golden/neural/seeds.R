# The handout's network takes R's exact number of steps from each seed
library(neuralnet)
titanic <- read.csv("titanic.csv")
for (seed in 1:8) {
  set.seed(seed)
  net <- neuralnet(survived ~ age + gendernum + pclass + siblingspouse, titanic, hidden = 3,
                   linear.output = FALSE, threshold = 0.01)
  cat(seed, net$result.matrix["steps", 1], round(net$result.matrix["error", 1], 3), "\n")
}
