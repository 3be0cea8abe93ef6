"""Opening and closing devices: the screen, and image and PDF files."""

from __future__ import annotations

import re
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rlike.graphics import Look
from rlike.graphics.devices import NULL_DEVICE, SCREEN_SIZE, Device, device, devices
from rlike.library.files.access import user_path, write_bytes
from rlike.library.files.missing import working_folder
from rlike.runtime import Dots, builtin, call
from rlike.values import Function, Integer, RError, Value

if TYPE_CHECKING:
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

R_PACKAGE = "grDevices"

_PER_INCH = {"in": 1.0, "cm": 2.54, "mm": 25.4}
_MOST_PIXELS = 32767
_PAGE_NUMBER = re.compile(r"%0?[0-9]?d")


class Files:
    """A file for each page. Without a `%d` in the name, each page replaces the last, as in R."""

    def __init__(
        self, name: str, format: str, size: tuple[float, float], dpi: float, bg: str
    ) -> None:
        self._name, self._folder = name, Path(working_folder() or "")
        self._format, self._size, self._dpi, self._background = format, size, dpi, bg
        self._count = 0

    def add(self, page: Figure) -> None:
        from matplotlib.transforms import Bbox

        from rlike.graphics.sheet import render

        self._count += 1
        # A diagram has a size of its own, so it is scaled to fit and centred.
        own = page.get_size_inches()
        zoom = min(self._size / own)
        wide, tall = (self._size[0] + 1e-9) / zoom, (self._size[1] + 1e-9) / zoom
        frame = Bbox.from_bounds((own[0] - wide) / 2, (own[1] - tall) / 2, wide, tall)
        image = BytesIO()
        render(
            page,
            image,
            self._format,
            dpi=self._dpi * zoom,
            bbox_inches=None if tuple(own) == self._size else frame,
            facecolor=Look().but(bg=self._background).colour("bg"),
        )
        name = _PAGE_NUMBER.sub(lambda match: match[0] % self._count, self._name)
        write_bytes(str(self._folder / user_path(name)), image.getvalue())

    def close(self) -> None:
        """Each page is already written."""


class Document:
    """A PDF file of all the pages, or with no name, nothing."""

    def __init__(self, name: str | None) -> None:
        self._path = name and str(Path(working_folder() or "") / user_path(name))
        self._bytes = BytesIO()
        self._pages: PdfPages | None = None

    def add(self, page: Figure) -> None:
        from matplotlib.backends.backend_pdf import PdfPages

        from rlike.graphics.sheet import render

        if self._path:
            self._pages = self._pages or PdfPages(self._bytes)
            render(page, self._pages, "pdf", dpi=200)

    def close(self) -> None:
        if self._path and self._pages is not None:
            self._pages.close()
            write_bytes(self._path, self._bytes.getvalue())


def _check_file(name: str, width: float, height: float) -> None:
    """Fail now, not after the plot is drawn."""
    for side, length in (("width", width), ("height", height)):
        if not 1 <= length <= _MOST_PIXELS:
            raise RError(f"invalid '{side}' argument", hint="Check the units of the size.")
    folder = user_path(name).parent
    if not folder.is_dir():
        raise RError(f"cannot open file '{name}'", hint=f"There is no folder '{folder}'.")


def _declare_image_device(kind: str) -> None:
    @builtin(
        f'{kind}(filename = "Rplot%03d.{kind}", width = 480, height = 480, units = "px",'
        ' pointsize = 12, bg = "white", res = NA, ...)',
        doc=f"Send the next plots to a {kind.upper()} file, until `dev.off()`.",
    )
    def open_device(
        filename: str,
        width: float,
        height: float,
        units: Literal["px", "in", "cm", "mm"],
        pointsize: float,
        bg: str,
        res: float,
    ) -> None:
        if units != "px" and not res > 0:
            raise RError("'res' must be specified unless 'units = \"px\"'")
        dpi = res if res > 0 else 72.0
        per_inch = _PER_INCH.get(units, dpi)
        size = (width / per_inch, height / per_inch)
        _check_file(filename, size[0] * dpi, size[1] * dpi)
        devices().add(Device(kind, size, Files(filename, kind, size, dpi, bg), pointsize))


for _kind in ("png", "jpeg", "tiff"):
    _declare_image_device(_kind)


@builtin(
    'svg(filename = "Rplot%03d.svg", width = 7, height = 7, pointsize = 12, bg = "white", ...)'
)
def svg(filename: str, width: float, height: float, pointsize: float, bg: str) -> None:
    """Send the next plots to an SVG file, until `dev.off()`."""
    _check_file(filename, 72 * width, 72 * height)
    size = (width, height)
    devices().add(Device("svg", size, Files(filename, "svg", size, 200, bg), pointsize))


@builtin('pdf(file = "Rplots.pdf", width = 7, height = 7, onefile = TRUE, ..., pointsize = 12)')
def pdf(file: str | None, width: float, height: float, onefile: bool, pointsize: float) -> None:
    """Send the next plots to a PDF file, a page each, until `dev.off()`."""
    size = (width, height)
    if file is not None:
        _check_file(file, 72 * width, 72 * height)
    output = Document(file) if onefile or not file else Files(file, "pdf", size, 200, "white")
    devices().add(Device("pdf", size, output, pointsize))


@builtin(
    *(f"{name}(width, height, ...)" for name in ("dev.new", "windows", "quartz", "x11", "X11"))
)
def new_screen(width: float | None, height: float | None) -> None:
    """Start afresh on the screen, at this size in inches."""
    size = (width or SCREEN_SIZE[0], height or SCREEN_SIZE[1])
    devices().add_screen(size if all(1 <= side <= 50 for side in size) else SCREEN_SIZE)


def _named(*numbers: int) -> Integer:
    known = devices().open
    return Integer.of(numbers, [known[n].name if n in known else "null device" for n in numbers])


@builtin("dev.cur()")
def current_device() -> Integer:
    """The device that plots go to."""
    return _named(devices().number)


@builtin("dev.list()")
def device_list() -> Integer | None:
    """The open devices."""
    return _named(*sorted(devices().open)) if devices().open else None


@builtin("dev.set(which = NULL)")
def choose_device(which: int | None) -> Integer:
    """Send plots to another open device."""
    known = devices()
    known.number = known.after(known.number if which is None else which - 1)
    return current_device()


@builtin("dev.off(which = dev.cur())")
def close_device(which: int) -> Integer:
    """Close a device, which finishes its file."""
    if which == NULL_DEVICE:
        raise RError("cannot shut down device 1 (the null device)", hint="No plot is open.")
    devices().close(which)
    return current_device()


@builtin("graphics.off()")
def close_devices() -> None:
    """Close every device."""
    devices().close_all()


@builtin("dev.copy(device, ...)")
def copy_page(device_: Function, dots: Dots) -> Integer:
    """Copy the current plot to a file: `dev.copy(png, "plot.png")` and then `dev.off()`."""
    from copy import deepcopy

    if not devices().open:
        raise RError("cannot copy from the null device")
    page = deepcopy(device().page)
    call(device_, dots)
    if page is not None and page.get_layout_engine() is not None:
        page.set_size_inches(device().size)
    device().page = page
    device().announce()
    return current_device()


@builtin("dev.print(device = pdf, ...)")
def print_page(device_: Function, dots: Dots) -> Value:
    """Save the current plot: `dev.print(pdf, "plot.pdf")`."""
    source = devices().number
    copy_page(device_, dots)
    devices().close(devices().number)
    return choose_device(source)
