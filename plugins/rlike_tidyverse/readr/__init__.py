"""readr: reading and writing delimited files."""

R_PACKAGE = "readr"
