"""stringr: text."""

R_PACKAGE = "stringr"
