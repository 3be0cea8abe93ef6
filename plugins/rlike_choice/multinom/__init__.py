"""`nnet::multinom`: the log-odds of each class against the first, from a case's own traits."""

R_PACKAGE = "nnet"
