"""The randomForest package, after Breiman's "Random Forests" (2001)."""

R_PACKAGE = "randomForest"
