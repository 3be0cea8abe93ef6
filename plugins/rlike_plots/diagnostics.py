"""`plot(m)` for `lm` and `glm`: what the residuals say about the fit."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Dots,
    Double,
    List,
    Look,
    RError,
    as_character,
    as_double,
    builtin,
    call,
    draw_line,
    draw_series,
    new_panel,
)
from rlike_plots.cases import add_smooth, largest, name_cases, numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

R_PACKAGE = "stats"

_GUIDE = Look().but(col="gray50", lty=3)


class Cases(NamedTuple):
    """The figures for each row that the model was fitted to."""

    names: Array
    fitted: Array
    residuals: Array
    standardised: Array
    leverage: Array
    cook: Array
    rank: int

    @classmethod
    def of(cls, model: List) -> Cases:
        glm = model.inherits("glm")
        kind = {"type": "pearson"} if glm else {}
        residuals = as_double(call("residuals", model, **kind))
        fitted, leverage = numbers(call("predict", model)), as_double(call("hatvalues", model))
        names = as_character(leverage.attr("names") or call("seq_along", leverage)).data
        used = np.ones(len(residuals), bool)
        if len(leverage) != len(residuals):  # rows of weight zero have no leverage
            used = numbers(call("weights", model)) != 0
        return cls(
            names,
            fitted[used],
            residuals.data[used],
            numbers(call("rstandard", model, **kind)),
            leverage.data,
            numbers(call("cooks.distance", model)),
            int(numbers(call("$", model, "rank"))[0]),
        )


class Diagnostics:
    def __init__(self, model: List, look: Look, named: int, smooth: bool) -> None:
        self._model, self._cases = model, Cases.of(model)
        self._look, self._named, self._smooth = look, named, smooth
        self._glm = model.inherits("glm")
        self._fitted_label = "Predicted values" if self._glm else "Fitted values"
        self._kind = "Std. Pearson resid." if self._glm else "Standardized residuals"

    def residuals(self) -> None:
        x, y = self._cases.fitted, self._cases.residuals
        label = "Pearson Residuals" if self._glm else "Residuals"
        self._panel(x, y, np.abs(y), "Residuals vs Fitted", self._fitted_label, label)
        call("abline", _GUIDE.dots(), h=0.0)
        self._add_smooth(x, y)

    def quantiles(self) -> None:
        """A glm's deviance residuals are compared, in size, with the half-normal."""
        y, label = self._cases.standardised, self._kind
        if self._glm:
            y, label = np.abs(numbers(call("rstandard", self._model))), "|Std. Deviance resid.|"
        x = numbers(call("$", call("qqnorm", Double(y), plot_it=False), "x"))
        if self._glm:
            x = numbers(call("qnorm", Double((1 + numbers(call("pnorm", Double(x)))) / 2)))
        self._panel(x, y, np.abs(y), "Q-Q Residuals", "Theoretical Quantiles", label)
        if self._glm:
            call("abline", 0.0, 1.0, _GUIDE.dots())
        else:
            call("qqline", Double(y), _GUIDE.dots())

    def spread(self) -> None:
        x, y = self._cases.fitted, np.sqrt(np.abs(self._cases.standardised))
        self._panel(x, y, y, "Scale-Location", self._fitted_label, f"√|{self._kind}|", floor=True)
        self._add_smooth(x, y)

    def distances(self) -> None:
        y, title = self._cases.cook, "Cook's distance"
        self._panel(np.arange(1.0, len(y) + 1), y, y, title, "Obs. number", title, "h", floor=True)

    def leverage(self) -> None:
        cases = self._cases
        x, y = cases.leverage, cases.standardised
        axes = self._panel(x, y, cases.cook, "Residuals vs Leverage", "Leverage", self._kind)
        call("abline", _GUIDE.dots(), h=0.0)
        self._add_smooth(x, y)
        leverages = np.linspace(1e-3, min(axes.get_xlim()[1], 0.999), 100)
        for distance in (0.5, 1.0):
            limit = np.sqrt(distance * cases.rank * (1 - leverages) / leverages)
            for side in (limit, -limit):
                draw_line(axes, leverages, side, _GUIDE.but(lty=2))
        key = _GUIDE.but(lty=2, bty="n", cex=0.8, text_col="gray40")
        call("legend", "bottomleft", key.dots(), legend="Cook's distance 0.5, 1")

    def distance_by_leverage(self) -> None:
        leverage, y = self._cases.leverage, self._cases.cook
        labels = "Cook's dist vs Leverage", "Leverage h / (1 − h)", "Cook's distance"
        self._panel(leverage / (1 - leverage), y, y, *labels, floor=True)

    def _panel(
        self,
        x: Array,
        y: Array,
        oddness: Array,
        main: str,
        xlab: str,
        ylab: str,
        kind: str = "p",
        *,
        floor: bool = False,
    ) -> Axes:
        look = self._look.otherwise(main=main, xlab=xlab, ylab=ylab, font_main=1, type=kind)
        axes = new_panel(look, x, np.append(y, 0) if floor else y)
        draw_series(axes, x, y, look)
        odd = largest(oddness, self._named)
        name_cases(axes, x[odd], y[odd], self._cases.names[odd])
        return axes

    def _add_smooth(self, x: Array, y: Array) -> None:
        if self._smooth:
            add_smooth(x, y, Look().but(col=2, lwd=1.4), robust=not self._glm)


_PLOTS = (
    Diagnostics.residuals,
    Diagnostics.quantiles,
    Diagnostics.spread,
    Diagnostics.distances,
    Diagnostics.leverage,
    Diagnostics.distance_by_leverage,
)


@builtin("plot.lm(x, which = c(1, 2, 3, 5), ..., id.n = 3, add.smooth = TRUE)")
def plot(x: List, which: list[int], dots: Dots, id_n: int | None, add_smooth: bool) -> None:
    """Check a regression by its residuals.

    `which` picks from: 1, against fitted values; 2, against normal quantiles; 3, their spread;
    4, Cook's distance; 5, against leverage; 6, Cook's distance against leverage.

    Example:
        par(mfrow = c(2, 2))
        plot(lm(mpg ~ wt, mtcars))
    """
    if not set(which) <= set(range(1, len(_PLOTS) + 1)):
        raise RError("'which' must be in 1:6")
    diagnostics = Diagnostics(x, Look.of(dots), id_n or 0, add_smooth)
    for number in sorted(set(which)):
        _PLOTS[number - 1](diagnostics)
