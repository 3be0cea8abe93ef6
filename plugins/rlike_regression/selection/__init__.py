"""Choosing predictors: by AIC (`step`), by p-value or validation (`stepwise`), or exhaustively."""
