"""R's stats package."""

R_PACKAGE = "stats"
