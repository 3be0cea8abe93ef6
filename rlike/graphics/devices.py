"""Devices, their pages, and the panels on a page.

The screen announces each page once, with a `Plot` event, when the page is begun. Later calls go on
drawing on the same figure, so a front end renders it when the code has run. A file device emits
nothing, and hands each finished page to its `Output`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from rlike.runtime import current
from rlike.runtime.events import Plot
from rlike.values import Array, RError, Value

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.gridspec import GridSpec

NULL_DEVICE = 1
SCREEN_SIZE = (7.0, 5.6)
_MOST_DEVICES = 63
_DPI = 110


class Output(Protocol):
    def add(self, page: Figure) -> None: ...

    def close(self) -> None: ...


class Layout(NamedTuple):
    cells: Array
    """A matrix of the number of the plot that covers each cell, from 1; 0 leaves it empty."""
    widths: list[float] | None = None
    heights: list[float] | None = None

    @classmethod
    def grid(cls, rows: int, columns: int, *, by_row: bool = True) -> Layout:
        numbers = np.arange(1, rows * columns + 1)
        return cls(numbers.reshape((rows, columns), order="C" if by_row else "F"))

    @property
    def text_scale(self) -> float:
        """Text and symbols shrink on a crowded page."""
        return 0.72 if max(self.cells.shape) > 2 else 0.85 if self.cells.size > 1 else 1.0


class Device:
    def __init__(
        self, name: str, size: tuple[float, float], output: Output | None = None, points: float = 12
    ) -> None:
        self.name = name
        self.size = size
        self.points = points
        self.parameters: dict[str, Value] = {}
        """What `par` has set."""
        self.layout = Layout.grid(1, 1)
        self.page: Figure | None = None
        self.panel: Axes | None = None
        self.overlay_next = False
        self.next_window: Array | None = None
        """Limits from `par(usr)`, which apply to what is added to the panel from now on."""
        self._output = output
        self._grid: GridSpec | None = None
        self._used = 0

    def arrange(self, layout: Layout) -> None:
        """Divide the pages from the next one on."""
        self.layout, self._grid = layout, None
        self.parameters.pop("cex", None)

    def next_panel(self) -> Axes:
        overlay, self.overlay_next = self.overlay_next and self._grid is not None, False
        cells, widths, heights = self.layout
        if self.page is None or self._grid is None or self._used == cells.max() and not overlay:
            self.page = self.begin_page(self._screen_size() if self._output is None else self.size)
            self.page.set_layout_engine("constrained", w_pad=0.1, h_pad=0.1)
            rows, columns = cells.shape
            self._grid = self.page.add_gridspec(
                rows, columns, width_ratios=widths, height_ratios=heights
            )
            self.announce()
        self._used += not overlay
        down, across = np.nonzero(cells == self._used)
        place = self._grid[down.min() : down.max() + 1, across.min() : across.max() + 1]
        return self.focus(self.page.add_subplot(place, facecolor="none"))

    def focus(self, panel: Axes) -> Axes:
        """Make this the panel that later calls add to."""
        self.panel, self.next_window = panel, None
        return panel

    def begin_page(self, size: tuple[float, float]) -> Figure:
        from rlike.graphics.sheet import Sheet

        self._finish_page()
        self.page = Sheet(size, dpi=_DPI)
        return self.page

    def announce(self) -> None:
        if self._output is None and self.page is not None:
            current().emit(Plot(self.page))

    def close(self) -> None:
        self._finish_page()
        if self._output is not None:
            self._output.close()

    def _finish_page(self) -> None:
        page, self.page, self.panel, self._grid, self._used = self.page, None, None, None, 0
        if page is not None and self._output is not None:
            self._output.add(page)

    def _screen_size(self) -> tuple[float, float]:
        """The screen has no fixed size, so it grows to suit the panels."""
        rows, columns = self.layout.cells.shape
        if self.size != SCREEN_SIZE or rows * columns == 1:
            return self.size
        return min(max(7.0, 4.2 * columns), 11.0), min(max(4.4, 3.4 * rows), 9.0)


class Devices:
    """A session's open devices, by the numbers that R gives them."""

    def __init__(self) -> None:
        self.open: dict[int, Device] = {}
        self.number = NULL_DEVICE
        current().finalizers.append(self.close_all)

    def add(self, device: Device) -> None:
        if len(self.open) >= _MOST_DEVICES:
            raise RError("too many open devices", hint="graphics.off() closes them all.")
        self.number = next(n for n in count(NULL_DEVICE + 1) if n not in self.open)
        self.open[self.number] = device

    def add_screen(self, size: tuple[float, float] = SCREEN_SIZE) -> None:
        # Rscript's own device is a PDF file, and `dev.off()` prints its name.
        self.add(Device("rlike" if current().interactive else "pdf", size))

    def after(self, number: int) -> int:
        later = [n for n in self.open if n > number]
        return min(later or self.open, default=NULL_DEVICE)

    def close(self, number: int) -> None:
        closing = self.open.pop(number, None)
        if number == self.number:
            self.number = self.after(number)
        if closing is not None:
            closing.close()

    def close_all(self) -> None:
        for number in list(self.open):
            self.close(number)


def devices() -> Devices:
    return current().state(Devices)


def device() -> Device:
    """The current device. The screen opens when there is none."""
    known = devices()
    if not known.open:
        known.add_screen()
    return known.open[known.number]


def page_size() -> tuple[float, float]:
    """The current device's width and height, in inches."""
    return device().size


@contextmanager
def figure(width: float, height: float) -> Iterator[Figure]:
    """A whole page of this size in inches. Later calls such as `text` draw on its last axes."""
    target = device()
    page = target.begin_page((width, height))
    try:
        yield page
    except BaseException:
        target.page = None  # half a picture must not replace a file
        raise
    if page.axes:
        target.focus(page.axes[-1])
    target.announce()
