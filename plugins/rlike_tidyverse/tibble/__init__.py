"""tibble: data frames that print briefly."""

R_PACKAGE = "tibble"
