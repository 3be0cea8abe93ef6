"""Graphical parameters: those of one call, then those set by `par`, then R's defaults."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import numpy as np

from rlike.graphics.colours import colours
from rlike.graphics.devices import device
from rlike.graphics.labels import label_texts
from rlike.runtime import Dots, evaluate
from rlike.runtime.session import current
from rlike.syntax import parse_expression
from rlike.values import NULL, Array, RError, Value, Vector, as_double, as_list, box, warn

Colour = tuple[float, float, float, float]

_PAR = """list(
    xlog = FALSE, ylog = FALSE, adj = 0.5, ann = TRUE, ask = FALSE, bg = "transparent", bty = "o",
    cex = 1, cex.axis = 1, cex.lab = 1, cex.main = 1.2, cex.sub = 1, cin = c(0.15, 0.2),
    col = "black", col.axis = "black", col.lab = "black", col.main = "black", col.sub = "black",
    cra = c(10.8, 14.4), crt = 0, csi = 0.2, cxy = c(0.02604167, 0.03875969), din = c(7, 7),
    err = 0L, family = "", fg = "black", fig = c(0, 1, 0, 1), fin = c(7, 7), font = 1L,
    font.axis = 1L, font.lab = 1L, font.main = 2L, font.sub = 1L, lab = c(5L, 5L, 7L), las = 0L,
    lend = "round", lheight = 1, ljoin = "round", lmitre = 10, lty = "solid", lwd = 1,
    mai = c(1.02, 0.82, 0.82, 0.42), mar = c(5.1, 4.1, 4.1, 2.1), mex = 1, mfcol = c(1L, 1L),
    mfg = c(1L, 1L, 1L, 1L), mfrow = c(1L, 1L), mgp = c(3, 1, 0), mkh = 0.001, new = FALSE,
    oma = c(0, 0, 0, 0), omd = c(0, 1, 0, 1), omi = c(0, 0, 0, 0), page = TRUE, pch = 1L,
    pin = c(5.76, 5.16), plt = c(0.1171429, 0.94, 0.1457143, 0.8828571), ps = 12L, pty = "m",
    smo = 1, srt = 0, tck = NA_real_, tcl = -0.5, usr = c(0, 1, 0, 1), xaxp = c(0, 1, 5),
    xaxs = "r", xaxt = "s", xpd = FALSE, yaxp = c(0, 1, 5), yaxs = "r", yaxt = "s", ylbias = 0.2
)"""
_OF_PLOTS = frozenset(
    "main sub xlab ylab xlim ylim log asp axes frame frame.plot type border density angle "
    "cex.names line outer xgap.axis ygap.axis".split()
)
_ONLY_FROM_THE_CALL = ("bg", "cex", "adj", "srt")
"""In a call these mean something else than in `par`, or multiply it."""

_TEXT_POINTS = 11.25 / 12  # matplotlib's typeface runs wider than R's
_LARGEST_TEXT = 2000.0


@cache
def default_parameters() -> Mapping[str, Value]:
    return dict(as_list(evaluate(parse_expression(_PAR), current().base)).items())


class Look:
    """How one call wants things drawn, as in `Look.of(dots).otherwise(pch=19, main="Fit")`."""

    def __init__(self, given: Mapping[str, Value] | None = None) -> None:
        self.given = given or {}

    @classmethod
    def of(cls, dots: Dots | None, *, strict: bool = False) -> Look:
        """The named arguments among the dots. With `strict`, R's warning meets an unknown one."""
        pairs = dots.items() if dots is not None else ()
        given = {name: value for name, value in pairs if name}
        for name in given if strict else ():
            if name not in _OF_PLOTS and name not in default_parameters():
                warn(f'"{name}" is not a graphical parameter')
        if given.get("main") is NULL:  # no title, where any other NULL means the default
            given["main"] = box("")
        return cls({name: value for name, value in given.items() if value is not NULL})

    def otherwise(self, **defaults: object) -> Look:
        """Fill in what the call left out. An underscore stands for R's dot."""
        return Look({**_as_parameters(defaults), **self.given})

    def but(self, **overrides: object) -> Look:
        return Look({**self.given, **_as_parameters(overrides)})

    def without(self, *names: str) -> Look:
        return Look({name: value for name, value in self.given.items() if name not in names})

    def pick(self, position: int, *names: str) -> Look:
        """The look of one of several series, which take these parameters' elements in turn."""
        chosen = {
            name: value.item(position % len(value))
            for name, value in self.given.items()
            if name in names and isinstance(value, Vector) and len(value)
        }
        return Look({**self.given, **chosen})

    def dots(self) -> Dots:
        """To pass the parameters on to an R function."""
        return Dots(list(self.given.values()), tuple(self.given))

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def get(self, name: str) -> Value:
        if name in self.given or name in _ONLY_FROM_THE_CALL:
            return self.given.get(name, NULL)
        return device().parameters.get(name) or default_parameters().get(name, NULL)

    def numbers(self, name: str, default: float = np.nan) -> Array:
        found = as_double(self.get(name)).data
        return found if len(found) else np.array([default])

    def number(self, name: str, default: float = 0.0) -> float:
        first = float(self.numbers(name, default)[0])
        return first if np.isfinite(first) else default

    def flag(self, name: str, default: bool = True) -> bool:
        return bool(self.number(name, default))

    def text(self, name: str, default: str = "") -> str:
        return "\n".join(label_texts(self.get(name))) or default

    def colours(self, name: str = "col", default: str = "transparent") -> Array:
        found = self.get(name)
        return colours(found if len(found) else default)

    def colour(self, name: str = "col", default: str = "transparent") -> Colour:
        red, green, blue, opacity = self.colours(name, default)[0].tolist()
        return red, green, blue, opacity

    def limits(self, name: str) -> tuple[float, float] | None:
        if name not in self.given:
            return None
        ends = self.numbers(name)
        if len(ends) != 2:
            raise RError(f"invalid '{name}' value", hint=f"Give both ends: {name} = c(0, 10).")
        if not np.isfinite(ends).all():
            raise RError(f"need finite '{name}' values")
        return float(ends[0]), float(ends[1])

    @property
    def scale(self) -> float:
        """The size of text and symbols on this device, where 1 is usual."""
        target = device()
        chosen = as_double(target.parameters.get("cex") or box(target.layout.text_scale))
        return float(chosen.data[0]) * target.points / 12

    def font_size(self, name: str = "cex") -> float:
        size = 12 * _TEXT_POINTS * self.scale * self.number(name, 1.0)
        return min(size, _LARGEST_TEXT) if size > 1 else 1.0


def _as_parameters(named: Mapping[str, object]) -> dict[str, Value]:
    boxed = {name.replace("_", "."): box(value) for name, value in named.items()}
    return {name: value for name, value in boxed.items() if value is not NULL}
