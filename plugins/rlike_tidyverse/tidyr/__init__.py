"""tidyr: reshaping tables, and filling their gaps."""

R_PACKAGE = "tidyr"
