"""The R functions that all models share. The models themselves are plugins."""
