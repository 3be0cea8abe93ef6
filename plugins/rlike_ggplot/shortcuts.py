"""Functions that stand for other parts: `xlab` is a `labs`, and `xlim` is a scale."""

from __future__ import annotations

from collections.abc import Mapping

from rlike.plugin.api import (
    Call,
    Context,
    Dots,
    LazyDots,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_double,
    as_list,
    builtin,
    call,
    is_call_to,
    is_numeric,
    is_text,
)
from rlike_ggplot.helpers import waiver
from rlike_ggplot.mappings import captured, column_for, make_mapping, quoted
from rlike_ggplot.parts import (
    AESTHETICS,
    POSITIONS,
    Arguments,
    Part,
    named_arguments,
    standard_name,
)
from rlike_ggplot.plots import ggplot, with_part


@builtin("ggtitle(label, subtitle = NULL)")
def ggtitle(label: Value, subtitle: Value | None) -> Value:
    """Give a ggplot a title.

    Example:
        ggplot(mtcars, aes(wt, mpg)) + geom_point() +
          ggtitle("Fuel use") + xlab("Weight") + ylab("Miles a gallon")
    """
    return call("labs", title=label, subtitle=subtitle or waiver())


@builtin("xlab(label, ...)")
def xlab(label: Value, dots: Dots) -> Value:
    """Name a ggplot's x axis."""
    return _titled("x", label, dots)


@builtin("ylab(label, ...)")
def ylab(label: Value, dots: Dots) -> Value:
    """Name a ggplot's y axis."""
    return _titled("y", label, dots)


def _titled(axis: str, label: Value, others: Dots) -> Value:
    return Part("labs", named_arguments([(axis, label), *others.items()], f"{axis}lab")).to_r()


@builtin("xlim(...)")
def xlim(dots: Dots) -> Value:
    """Set the ends of the x axis. Rows outside are dropped; coord_cartesian() only zooms.

    Example:
        ggplot(mtcars, aes(wt, mpg)) + geom_point() + xlim(0, 6) + ylim(0, NA)
    """
    return _limited("x", call("c", dots))


@builtin("ylim(...)")
def ylim(dots: Dots) -> Value:
    """Set the ends of the y axis. Rows outside are dropped; coord_cartesian() only zooms."""
    return _limited("y", call("c", dots))


@builtin("lims(...)")
def lims(dots: Dots) -> List:
    """Set the limits of several scales: lims(x = c(0, 10), y = c(0, 50)).

    Example:
        ggplot(mtcars, aes(wt, mpg)) + geom_point() + lims(x = c(0, 6), y = c(0, 40))
    """
    return List([_limited(*pair) for pair in named_arguments(dots.items(), "lims").items()])


def _limited(aesthetic: str, limits: Value) -> Value:
    if is_text(limits):
        kind = "discrete"
    elif len(ends := as_double(limits).data) != 2:
        raise RError(
            f"the limits of {aesthetic} must be two numbers", hint="Use NA for a free end."
        )
    elif limits.inherits("Date") or limits.inherits("POSIXct"):
        kind = "datetime"
    else:
        kind = "reverse" if ends[0] > ends[1] else "continuous"
    return Part(f"scale_{aesthetic}_{kind}", {"limits": limits}).to_r()


@builtin("annotate(geom, x, y, ...)")
def annotate(geom: str, x: Value | None, y: Value | None, dots: Dots, context: Context) -> Value:
    """Add marks that are not in the data, such as "text", "rect", "segment" or "point".

    Example:
        ggplot(mtcars, aes(wt, mpg)) + geom_point() +
          annotate("text", x = 4.5, y = 30, label = "Few cars here")
    """
    given = [(name, value) for name, value in (("x", x), ("y", y), *dots.items()) if value]
    return _own_layer(f"geom_{geom}", named_arguments(given, "annotate"), context)


@builtin("expand_limits(...)")
def expand_limits(dots: Dots, context: Context) -> List:
    """Make the axes reach these values: expand_limits(y = 0).

    Example:
        ggplot(mtcars, aes(wt, mpg)) + geom_point() + expand_limits(y = 0)
    """
    given = named_arguments(dots.items(), "expand_limits")
    return List([_own_layer("geom_blank", {name: given[name]}, context) for name in given])


def _own_layer(geom: str, given: Arguments, context: Context) -> Value:
    """A layer whose data are its own arguments."""
    columns = {name: given[name] for name in given if name in POSITIONS or name == "label"}
    settings = {name: given[name] for name in given if name not in columns}
    mapping = make_mapping((name, quoted(Symbol(name), context.env)) for name in columns)
    data = call("data.frame", Dots(list(columns.values()), tuple(columns)))
    own = List.named({"mapping": mapping, "data": data, "inherit.aes": False, "stat": "identity"})
    return Part(geom, {**dict(own.items()), **settings}).to_r()


@builtin(
    *(
        f'{name}(x, y, ..., data = NULL, facets = NULL, geom = "auto", xlim = NULL, ylim = NULL,'
        ' log = "", main, xlab, ylab)'
        for name in ("qplot", "quickplot")
    )
)
def qplot(
    x: Promise | None,
    y: Promise | None,
    dots: LazyDots,
    data: Vector,
    facets: Value | None,
    geom: list[str],
    xlim: Value | None,
    ylim: Value | None,
    log: str,
    main: Value | None,
    xlab: Value | None,
    ylab: Value | None,
) -> List:
    """A quick ggplot: a histogram or bars of x, or a scatter plot of x and y.

    Example:
        qplot(wt, mpg, data = mtcars, colour = factor(cyl))
        bars <- quickplot(Species, data = iris)
    """
    given = [(name, code) for name, code in (("x", x), ("y", y), *dots.items()) if code]
    mapped = {name: captured(code) for name, code in given if _is_mapped(name, code)}
    settings = {name: code.value() for name, code in given if name not in mapped}
    geoms = [_usual_geom(mapped, data) if kind == "auto" else kind for kind in geom]
    parts = [call(f"geom_{kind}", Dots(list(settings.values()), tuple(settings))) for kind in geoms]
    titles = {"title": main, "x": xlab, "y": ylab}
    parts.append(call("labs", **{name: title for name, title in titles.items() if title}))
    for axis, limits in (("x", xlim), ("y", ylim)):
        if axis in log or limits:
            kind = "log10" if axis in log else "continuous"
            parts.append(call(f"scale_{axis}_{kind}", limits=limits))
    if facets:
        has_rows = isinstance(facets, Call) and len(facets.args) == 2
        parts.append(call("facet_grid" if has_rows else "facet_wrap", facets))
    return with_part(ggplot(data, make_mapping(mapped.items())), List(parts))


def _is_mapped(name: str | None, argument: Promise) -> bool:
    """`colour = cyl` is a mapping, and `colour = I("red")` is a setting."""
    is_aesthetic = standard_name(name or "") in AESTHETICS - {"width", "height"}
    return is_aesthetic and not is_call_to(argument.expr, "I")


def _usual_geom(mapped: Mapping[str | None, Value], data: Vector) -> str:
    if "sample" in mapped:
        return "qq"
    if "y" in mapped or "x" not in mapped:
        return "point"
    x = column_for(mapped["x"], dict(as_list(data).items()), "x")
    return "histogram" if x and is_numeric(x) else "bar"
