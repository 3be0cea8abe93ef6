"""Legends."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.graphics import Look, current_panel
from rlike.graphics.labels import label_texts
from rlike.graphics.marks import line_style
from rlike.graphics.symbols import NO_SYMBOL, Glyph, symbol_codes
from rlike.library.graphics.coordinates import coordinates
from rlike.runtime import Dots, builtin, match_choice
from rlike.values import Character, RError, Value

if TYPE_CHECKING:
    from matplotlib.artist import Artist

_CORNERS = {
    "bottomright": (1, 0),
    "bottom": (0.5, 0),
    "bottomleft": (0, 0),
    "left": (0, 0.5),
    "topleft": (0, 1),
    "top": (0.5, 1),
    "topright": (1, 1),
    "right": (1, 0.5),
    "center": (0.5, 0.5),
}
_OF_AN_ENTRY = ("fill", "border", "col", "lty", "lwd", "pch", "pt.bg", "pt.cex", "text.col")


@builtin("legend(x, y = NULL, legend, fill = NULL, col = NULL, ..., plot = TRUE)")
def legend(
    x: Value, y: Value | None, legend: Value | None, fill: Value, col: Value, dots: Dots, plot: bool
) -> None:
    """Add a legend at a place such as "topright". Give `fill`, or `col` with `pch` or `lty`.

    Example:
        plot(mpg ~ wt, mtcars, col = am + 1)
        legend("topright", c("automatic", "manual"), col = 1:2, pch = 1)
    """
    if legend is None:
        legend, y = y, None
    if legend is None:
        raise RError('argument "legend" is missing, with no default')
    if not len(legend):
        raise RError("'legend' is of length 0", hint="levels() needs a factor; this may be text.")
    look, axes = Look.of(dots).but(legend=legend, fill=fill, col=col), current_panel()
    if not plot:
        return
    if isinstance(x, Character):
        corner = _CORNERS[match_choice(x, list(_CORNERS))]
        insets = np.nan_to_num(look.numbers("inset", 0)).tolist() * 2
        place = [side + (1 - 2 * side) * inset for side, inset in zip(corner, insets, strict=False)]
        _add(look, corner, bbox_to_anchor=place)
    else:
        across, up = coordinates(x, y).arrays
        if not (len(across) and np.isfinite(across + up).all()):
            raise RError("invalid coordinate lengths", hint='Give a place, such as "topright".')
        corner = (look.number("xjust", 0), look.number("yjust", 1))
        _add(look, corner, bbox_to_anchor=(across.min(), up.max()), bbox_transform=axes.transData)


def legend_outside(look: Look) -> None:
    """A legend to the right of the panel, where it hides nothing."""
    _add(look.otherwise(bty="n"), (0, 1), bbox_to_anchor=(1, 1))


def _add(look: Look, corner: tuple[float, float], **placement: Any) -> None:
    from matplotlib.legend import Legend

    axes, texts = current_panel(), label_texts(look.get("legend"))
    entries = [look.pick(i, *_OF_AN_ENTRY) for i in range(len(texts))]
    across = ("left", "center", "right")[round(2 * min(max(corner[0], 0), 1))]
    up = ("lower", "center", "upper")[round(2 * min(max(corner[1], 0), 1))]
    placement["loc"] = "center" if up == across else f"{up} {across}"
    lined = "lty" in look or "lwd" in look
    box = Legend(
        axes,
        [_key(entry, lined) for entry in entries],
        texts,
        ncols=len(texts) if look.flag("horiz", False) else max(int(look.number("ncol", 1)), 1),
        title=look.text("title") or None,
        fontsize=0.92 * look.font_size(),
        title_fontsize=0.92 * look.font_size(),
        labelcolor=[entry.colour("text.col", "black") for entry in entries],
        frameon=look.text("bty") != "n",
        facecolor=look.colour("bg", "white"),
        edgecolor=look.colour("box.col", "gray70"),
        framealpha=0.85,
        fancybox=False,
        handlelength=2.2 if lined else 1.0,
        **placement,
    )
    axes.add_artist(box).set_clip_on(False)


def _key(look: Look, lined: bool) -> tuple[Artist, ...]:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    parts: list[Artist] = [Line2D([], [], **line_style(look), visible=lined)]
    if "fill" in look:
        parts.append(
            Patch(facecolor=look.colour("fill"), edgecolor=look.colour("border", "gray20"))
        )
    glyph = Glyph(int(symbol_codes(look.get("pch"))[0]) if "pch" in look else NO_SYMBOL)
    style: dict[str, Any] = {
        "markersize": glyph.size * look.scale * look.number("pt.cex", look.number("cex", 1)),
        "markeredgecolor": look.colour(),
        "markeredgewidth": 0.8,
        "markerfacecolor": glyph.fill(look.colour(), look.colour("pt.bg")),
    }
    parts += [Line2D([], [], linestyle="none", marker=marker, **style) for marker in glyph.markers]
    return tuple(parts)
