"""The `plot` generic."""

from __future__ import annotations

from rlike.runtime import generic


@generic("plot(x, y, ...)")
def plot() -> None:
    """Draw a fitted model."""
