"""Calculating with numbers, making them, and putting them in bins."""
