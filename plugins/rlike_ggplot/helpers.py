"""Small values that parts take as arguments: lengths, labellers and summaries."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Dots,
    Double,
    List,
    RError,
    Value,
    builtin,
    constant,
    make_frame,
    t_quantile,
)
from rlike_ggplot.parts import Part

_POINTS = {"pt": 1.0, "mm": 2.845, "cm": 28.45, "in": 72.27, "line": 13.2, "char": 11.0, "npc": 400}


@builtin("unit(x, units)")
def unit(x: Double, units: str) -> Double:
    """A length in "pt", "mm", "cm", "in" or "lines".

    Example:
        ggplot(mtcars, aes(wt, mpg)) + geom_point() +
          theme(plot.margin = margin(1, 1, 1, 1, "cm"), axis.ticks.length = unit(3, "mm"),
                axis.title = element_text(size = rel(1.5))) +
          labs(x = waiver())
    """
    points = _POINTS.get({"inches": "in", "points": "pt"}.get(units, units.removesuffix("s")))
    if points is None:
        raise RError("Invalid unit", hint='Use "pt", "mm", "cm", "in" or "lines".')
    return Double(x.data * points).with_class("unit")


@builtin('margin(t = 0, r = 0, b = 0, l = 0, unit = "pt")')
def margin(t: float, r: float, b: float, l_: float, unit_: str) -> Double:
    """The space at the top, right, bottom and left of a theme's element."""
    return unit(Double([t, r, b, l_]), unit_)


@builtin("rel(x)")
def rel(x: Double) -> Double:
    """A size as a multiple of the theme's own."""
    return x.with_class("rel")


@builtin("waiver()")
def waiver() -> List:
    """Stands for an argument's default."""
    return List([]).with_class("waiver")


@builtin("expansion(mult = 0, add = 0)", "expand_scale(mult = 0, add = 0)")
def expansion(mult: Double, add: Double) -> Double:
    """The room at the ends of an axis: scale_y_continuous(expand = expansion(c(0, 0.1))).

    Example:
        ggplot(BOD, aes(Time, demand)) + geom_col() +
          scale_y_continuous(expand = expansion(mult = c(0, 0.1)))
        expand_scale(add = 1)  # its older name
    """
    return Double(np.column_stack([np.resize(mult.data, 2), np.resize(add.data, 2)]).ravel())


@constant("label_value")
def label_value() -> Value:
    """Head each panel with its value."""
    return Part("label_value", {}).to_r()


@constant("label_both")
def label_both() -> Value:
    """Head each panel with its column and value: facet_wrap(~ cyl, labeller = label_both)."""
    return Part("label_both", {}).to_r()


@builtin("labeller(...)")
def labeller(dots: Dots) -> Value:
    """Rename panels, column by column: labeller(am = c("0" = "Automatic", "1" = "Manual")).

    Example:
        boxes <- as_labeller(c("0" = "Automatic", "1" = "Manual"))
        ggplot(mtcars, aes(wt, mpg)) + geom_point() +
          facet_grid(vars(am), vars(vs), labeller = labeller(am = boxes, vs = label_value))
    """
    return Part("labeller", dict(dots.to_list().items())).to_r()


@builtin("as_labeller(x)")
def as_labeller(x: Value) -> Value:
    """Rename panels by a named vector or a function."""
    return x


def _around_mean(x: Double, reach: float, *, of_mean: bool) -> List:
    known = x.data[~x.is_na()]
    spread = known.std(ddof=1) if len(known) > 1 else np.nan
    half = reach * spread / (np.sqrt(len(known)) if of_mean else 1)
    offsets = {"y": 0, "ymin": -half, "ymax": half}
    return make_frame({name: Double([known.mean() + by]) for name, by in offsets.items()})


@builtin("mean_se(x, mult = 1)")
def mean_se(x: Double, mult: float) -> List:
    """The mean, with a standard error either side, for stat_summary().

    Example:
        ggplot(iris, aes(Species, Sepal.Width)) + stat_summary(fun.data = mean_se)
        rbind(mean_se(iris$Sepal.Width), mean_sdl(iris$Sepal.Width))
        mean_cl_normal(iris$Sepal.Width)
    """
    return _around_mean(x, mult, of_mean=True)


@builtin("mean_sdl(x, mult = 2)")
def mean_sdl(x: Double, mult: float) -> List:
    """The mean, with two standard deviations either side, for stat_summary()."""
    return _around_mean(x, mult, of_mean=False)


@builtin("mean_cl_normal(x, conf.int = 0.95)")
def mean_cl_normal(x: Double, conf_int: float) -> List:
    """The mean and its confidence interval, for stat_summary()."""
    freedom = int((~x.is_na()).sum()) - 1
    return _around_mean(x, float(t_quantile(np.array((1 + conf_int) / 2), freedom)), of_mean=True)
