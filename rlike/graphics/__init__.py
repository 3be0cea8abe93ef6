"""Plots, on matplotlib."""

from rlike.graphics.figures import figure

__all__ = ["figure"]
