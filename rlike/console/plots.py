"""Showing the screen's pages: in a window at an interactive prompt, and otherwise as PNG files."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from rlike.library.files.access import replace_file
from rlike.values import RError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WINDOW_DPI = 160


class Gallery:
    """Holds the latest page, which later commands may still draw on."""

    def __init__(self, say: Callable[[str], None], window: Window | None = None) -> None:
        self._say = say
        self._window = window
        self._page: Figure | None = None
        self._folder = Path()
        self._file: Path | None = None
        self._number = 0

    def add(self, page: Figure) -> None:
        try:
            self.refresh()
        finally:
            self._page, self._folder, self._file = page, Path.cwd(), None
            self._number += 1

    def refresh(self) -> None:
        """Show the latest page, if it has changed since it was last shown."""
        page = self._page
        if page is None or not page.stale:
            return
        try:
            if self._window and not self._window.show(self._number, _png(page, _WINDOW_DPI)):
                self._window = None
            if self._window is None:
                self._save(_png(page, page.dpi))
        finally:
            page.stale = False

    def _save(self, image: bytes) -> None:
        try:
            if self._file is None:
                self._file = _new_file(self._folder, image)
                self._say(f"Plot saved to {self._file}")
            else:
                replace_file(self._file, image)
                self._say(f"Plot updated in {self._file}")
        except OSError as problem:
            hint = "Choose a folder that you can write to with setwd(), and plot again."
            raise RError(f"cannot save the plot: {problem.strerror}", hint=hint) from None


class Window:
    """The viewer, in a process of its own: macOS lets only a main thread keep a window alive."""

    def __init__(self) -> None:
        self._viewer: subprocess.Popen[bytes] | None = None

    def show(self, number: int, image: bytes) -> bool:
        """Send a page, opening the window if need be. False if there is no display."""
        if self._viewer is None or self._viewer.poll() is not None:
            self._viewer = subprocess.Popen(
                [sys.executable, "-P", "-m", "rlike.console.viewer"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            assert self._viewer.stdout is not None
            if not self._viewer.stdout.readline():
                return False
        assert self._viewer.stdin is not None
        with suppress(OSError):  # the window was closed just now
            self._viewer.stdin.write(b"%d %d\n%b" % (number, len(image), image))
            self._viewer.stdin.flush()
        return True


def _png(page: Figure, dpi: float) -> bytes:
    from rlike.graphics.sheet import png_bytes

    return png_bytes(page, dpi=dpi)


def _new_file(folder: Path, image: bytes) -> Path:
    """Write the first of Rplot001.png, Rplot002.png, ... that does not exist yet."""
    numbers = count(1)
    while True:
        path = folder / f"Rplot{next(numbers):03d}.png"
        with suppress(FileExistsError), path.open("xb") as file:
            file.write(image)
            return path
