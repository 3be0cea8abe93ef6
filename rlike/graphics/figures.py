"""Handing a finished figure to whichever front end is listening."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rlike.runtime import current
from rlike.runtime.events import Plot

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@contextmanager
def figure(width: float, height: float) -> Iterator[Figure]:
    """A blank figure of this size in inches, shown once it has been drawn on."""
    from matplotlib.figure import Figure

    made = Figure((width, height))
    yield made
    current().emit(Plot(made))
