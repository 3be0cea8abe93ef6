"""The rpart package, after Therneau and Atkinson's "An Introduction to Recursive Partitioning"."""

R_PACKAGE = "rpart"
