"""dplyr: the verbs, and the functions that are used inside them."""

R_PACKAGE = "dplyr"
