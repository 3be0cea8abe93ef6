"""Summaries of data that precede a regression, from R Commander and psych."""
