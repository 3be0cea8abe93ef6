"""Distributions and random numbers. `distributions` declares the R functions."""
