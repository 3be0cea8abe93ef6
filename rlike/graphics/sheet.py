"""The matplotlib figure behind every page. Importing this module imports matplotlib."""

from __future__ import annotations

import warnings
from io import BytesIO
from typing import TYPE_CHECKING, Any, BinaryIO

from matplotlib import rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text

from rlike.values import RError

if TYPE_CHECKING:
    from matplotlib.backends.backend_pdf import PdfPages


class Sheet(Figure):
    """A figure on which text is only text: `cars$speed vs cars$dist` is not a formula."""

    def draw(self, renderer: RendererBase) -> None:
        for text in self.findobj(Text):
            text.set_parse_math(False)
        # Chunks keep a line through a million points within the rasteriser's limits.
        with (
            rc_context({"text.parse_math": False, "agg.path.chunksize": 2000}),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore", UserWarning)  # a missing glyph, a cramped layout
            super().draw(renderer)


def render(page: Figure, file: BinaryIO | PdfPages, format: str, **options: Any) -> None:
    """As `savefig`, where a page that cannot be drawn is an R error."""
    try:
        page.savefig(file, format=format, **options)  # type: ignore[arg-type]
    except (ValueError, OverflowError, MemoryError, RuntimeError) as problem:
        raise RError(f"cannot draw the plot: {problem}") from problem


def png_bytes(page: Figure, **options: Any) -> bytes:
    image = BytesIO()
    render(page, image, "png", **options)
    return image.getvalue()
