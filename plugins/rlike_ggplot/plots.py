"""A plot as an R value: `ggplot()` starts one, and `+` adds to it."""

from __future__ import annotations

from functools import reduce

from rlike.plugin.api import (
    NULL,
    Context,
    Dots,
    Invisible,
    List,
    RError,
    Value,
    Vector,
    as_list,
    builtin,
    call,
    class_of,
    current,
    is_frame,
    note,
    write_lines,
)
from rlike_ggplot.mappings import make_mapping
from rlike_ggplot.parts import Part


class Defaults:
    """What ggplot2 remembers in a session."""

    def __init__(self) -> None:
        self.last_plot: Value = NULL
        self.theme: Value = Part("theme_grey", {}).to_r()


def defaults() -> Defaults:
    return current().state(Defaults)


@builtin("ggplot(data = NULL, mapping = NULL, ...)", generic=True)
def ggplot(data: Value, mapping: Value) -> List:
    """Start a plot of a table. Add layers to it with +, and end each unfinished line with the +.

    data is a data frame, and mapping is an aes() that names its columns.

    Example:
        ggplot(mtcars, aes(wt, mpg)) +
          geom_point(aes(colour = factor(cyl))) +
          geom_smooth(method = "lm") +
          labs(title = "Heavy cars use more fuel", colour = "Cylinders")
    """
    if data.inherits("uneval"):
        raise RError(
            "`data` must be a <data.frame>, not a mapping.",
            hint="The table comes first: ggplot(data, aes(...)).",
        )
    fields = {"data": checked_data(data), "mapping": checked_mapping(mapping), "parts": List([])}
    return _remembered(List.named(fields).with_class("ggplot", "gg"))


def checked_data(data: Value) -> Value:
    if data is NULL or is_frame(data):
        return data
    kind = class_of(data)[0]
    hint = "Convert it with as.data.frame()."
    if kind == "function":
        hint = "That name is a function's. Has the table been read, and is it spelled so?"
    raise RError(f"`data` must be a <data.frame>, not a <{kind}>.", hint=hint)


def checked_mapping(mapping: Value) -> Value:
    if mapping is NULL or mapping.inherits("uneval"):
        return mapping
    hint = "Write data = before a table." if is_frame(mapping) else "Name columns inside aes()."
    raise RError("`mapping` must be created by `aes()`.", hint=hint)


@builtin("`+.gg`(e1, e2)")
def add(e1: Value, e2: Value | None, context: Context) -> Value:
    """Add a layer, a scale, labels or a theme to a plot."""
    if not context.supplied("e2"):
        raise RError(
            "Cannot use `+` with a single argument.",
            hint="A line cannot start with +. Move it to the end of the line above.",
        )
    if _is_theme(e1) and e2 and _is_theme(e2):
        return Part("theme_sum", {"first": e1, "second": e2}).to_r()
    if e1.inherits("ggpart"):
        raise RError(
            f"Cannot add to `{Part.of(e1).name}()`, which is not a plot.",
            hint="Start with ggplot(...), and end every line but the last with +.",
        )
    return _remembered(with_part(as_plot(e1), e2 or NULL))


def _is_theme(value: Value) -> bool:
    return value.inherits("ggpart") and Part.of(value).family == "theme"


def as_plot(value: Value) -> List:
    """A ggplot, or another package's picture that has an `autoplot` method."""
    plot = value if value.inherits("ggplot") else call("autoplot", value)
    assert isinstance(plot, List)
    return plot


@builtin("autoplot(object, ...)", generic=True)
def autoplot(object_: Value) -> Value:
    """The ggplot of an object whose class has one.

    Example:
        elbow <- factoextra::fviz_nbclust(scale(USArrests), kmeans, method = "wss", k.max = 5)
        autoplot(elbow) + theme_bw()
    """
    raise RError(
        f"Objects of class <{class_of(object_)[0]}> cannot be made into a ggplot.",
        hint="Start a ggplot with ggplot(data, aes(...)). plot() draws most other objects.",
    )


def with_part(plot: List, part: Value) -> List:
    if part.inherits("ggpart"):
        return plot.updated({"parts": List([*plot.field("parts", List).tolist(), part])})
    if is_frame(part):
        return plot.updated({"data": part})
    if isinstance(part, List) and part.inherits("uneval"):
        earlier = as_list(plot.field("mapping", Vector)).items()
        return plot.updated({"mapping": make_mapping([*earlier, *part.items()])})
    if part is NULL or isinstance(part, List) and not part.classes:
        return reduce(with_part, as_list(part).tolist(), plot)
    hints = {
        "function": "Call the function, with brackets: geom_point(), not geom_point.",
        "ggplot": "Is there a + left over at the end of a plot? grid.arrange() shows several.",
    }
    kind = class_of(part)[0]
    hint = hints.get(kind, "Is there a + left over at the end of the plot's last line?")
    raise RError(f"Can't add a <{kind}> to a <ggplot> object.", hint=hint)


def _remembered(plot: List) -> List:
    defaults().last_plot = plot
    return plot


@builtin("print.ggpart(x, ...)")
def print_part(x: List) -> Invisible:
    """Name a part that is not in a plot."""
    name = Part.of(x).name
    write_lines([f"<ggplot2 part: {name}>"])
    note(f"{name}() is not joined to a plot. End the line above it with +.")
    return Invisible(x)


@builtin("last_plot()")
def last_plot() -> Value:
    """The plot most recently made or shown.

    Example:
        p <- ggplot(mtcars, aes(wt, mpg)) + geom_point()
        is.ggplot(p)
        is_ggplot(last_plot())
    """
    return defaults().last_plot


@builtin("is.ggplot(x)", "is_ggplot(x)")
def is_ggplot(x: Value) -> bool:
    """Whether x is a ggplot."""
    return x.inherits("ggplot")


@builtin("theme_get()")
def theme_get() -> Value:
    """The theme that plots start from."""
    return defaults().theme


@builtin("theme_set(new)")
def theme_set(new: Value) -> Invisible:
    """Choose the theme of all later plots: theme_set(theme_bw()).

    Example:
        old <- theme_get()
        theme_set(theme_bw())
        theme_update(legend.position = "bottom")
        ggplot(mtcars, aes(wt, mpg)) + geom_point()
        theme_set(old)
    """
    if not _is_theme(new):
        raise RError("`new` must be a theme", hint="For example: theme_set(theme_bw())")
    old, defaults().theme = defaults().theme, new
    return Invisible(old)


@builtin("theme_update(...)")
def theme_update(dots: Dots) -> Invisible:
    """Change some elements of the theme of all later plots."""
    return theme_set(call("+", defaults().theme, call("theme", dots)))
