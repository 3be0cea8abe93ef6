"""Summaries of data that precede a regression, from R Commander, psych, e1071 and broom."""
