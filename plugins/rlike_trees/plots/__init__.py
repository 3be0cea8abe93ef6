"""Trees as diagrams and as rules, after the rpart.plot package, and the plots of a forest."""

R_PACKAGE = "rpart.plot"
