"""The tables that are there by name: the course's own, and R's classics."""

R_PACKAGE = "datasets"
