library(neuralnet)
df <- read.csv("TinyData.csv")
df$Like <- df$Acceptance == "like"
df$Dislike <- df$Acceptance == "dislike"
set.seed(1)
nn <- neuralnet(Like + Dislike ~ Salt + Fat, data = df, linear.output = F, hidden = 3)
nn$weights
prediction(nn)
predict <- compute(nn, data.frame(df$Salt, df$Fat))
predicted.class = apply(predict$net.result, 1, which.max) - 1
predicted.class
