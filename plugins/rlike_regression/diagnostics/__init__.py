"""Checks on a fitted regression, most of them from the packages car, lmtest and sandwich."""
