"""The functions that only record their arguments: geoms, stats, scales, facets, themes..."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from rlike.plugin.api import Context, LazyDots, Promise, RError, Symbol, Value, builtin
from rlike_ggplot.checks import checked
from rlike_ggplot.examples import part_examples, scale_example, theme_example
from rlike_ggplot.parts import AESTHETICS, Part, named_arguments, standard_name
from rlike_ggplot.plots import checked_data, checked_mapping

_LINE = "colour linewidth linetype alpha"
_AREA = "fill colour alpha"
_MARK = "colour size shape alpha"
_BINS = "bins binwidth breaks boundary center"
_TEXT = "size colour hjust vjust angle nudge_x nudge_y check_overlap"
_SMOOTH = f"method formula se level span fullrange method.args {_LINE}"

_LAYERS = {
    "geom_point": ("a point for each row: a scatter plot", _MARK),
    "geom_jitter": ("points, moved a little so that ties show", f"width height {_MARK}"),
    "geom_count": ("points sized by how many rows they stand for", _MARK),
    "geom_line": ("a line through the rows, from left to right", _LINE),
    "geom_path": ("a line through the rows, in their order", _LINE),
    "geom_step": ("a line of steps", f"direction {_LINE}"),
    "geom_smooth": ('a trend and its confidence band. method = "lm" makes it straight', _SMOOTH),
    "geom_bar": ('bars that count rows. position = "dodge" puts them side by side', _AREA),
    "geom_col": ("bars whose heights are in the data", f"width {_AREA}"),
    "geom_histogram": ("a histogram. Set bins or binwidth", f"{_BINS} {_AREA}"),
    "geom_freqpoly": ("a histogram drawn as a line", f"{_BINS} {_LINE}"),
    "geom_density": ("a smoothed histogram", f"adjust bw {_AREA}"),
    "geom_dotplot": ("a histogram of stacked dots", f"binwidth dotsize {_AREA}"),
    "geom_boxplot": ("box plots", f"notch varwidth width outlier.colour outlier.shape {_AREA}"),
    "geom_violin": ("a mirrored density for each group", f"trim scale {_AREA}"),
    "geom_text": ("the label aesthetic as text", _TEXT),
    "geom_label": ("the label aesthetic as text in a box", f"fill {_TEXT}"),
    "geom_hline": ("a horizontal line", f"yintercept {_LINE}"),
    "geom_vline": ("a vertical line", f"xintercept {_LINE}"),
    "geom_abline": ("a line with a slope and an intercept", f"slope intercept {_LINE}"),
    "geom_segment": ("lines from x and y to xend and yend", f"arrow {_LINE}"),
    "geom_errorbar": ("bars from ymin to ymax, with ends", f"width {_LINE}"),
    "geom_errorbarh": ("bars from xmin to xmax, with ends", f"height {_LINE}"),
    "geom_linerange": ("lines from ymin to ymax", _LINE),
    "geom_pointrange": ("points at y, on lines from ymin to ymax", _LINE),
    "geom_crossbar": ("boxes from ymin to ymax, crossed at y", f"width {_AREA}"),
    "geom_ribbon": ("a band from ymin to ymax", _AREA),
    "geom_area": ("the area under a line", _AREA),
    "geom_polygon": ("filled shapes", _AREA),
    "geom_rect": ("rectangles from xmin, xmax, ymin and ymax", _AREA),
    "geom_tile": ("a tile at each x and y: a heat map", _AREA),
    "geom_raster": ("tiles of equal size", "fill alpha"),
    "geom_bin2d geom_bin_2d stat_bin2d stat_bin_2d": ("counts on a grid", "bins binwidth"),
    "geom_density2d geom_density_2d stat_density2d stat_density_2d": ("density contours", _LINE),
    "geom_rug": ("a tick on the axes for each row", f"sides {_LINE}"),
    "geom_qq stat_qq": ("a normal quantile plot of the sample aesthetic", _MARK),
    "geom_qq_line stat_qq_line": ("the line of a normal quantile plot", _LINE),
    "geom_function stat_function": ("the curve of a function", f"fun args n xlim {_LINE}"),
    "geom_blank": ("nothing, though the axes cover its data", ""),
    "stat_smooth": ("a trend and its confidence band", _SMOOTH),
    "stat_summary": ("a summary of y at each x", "fun fun.data fun.min fun.max fun.args"),
    "stat_bin": ("counts in bins", _BINS),
    "stat_count": ("counts of rows", "width"),
    "stat_density": ("a density", "adjust bw"),
    "stat_boxplot": ("the five numbers of a box plot", "coef width"),
    "stat_ecdf": ("the share of rows at or below each x", _LINE),
    "stat_ellipse": ("an ellipse around each group", f"type level {_LINE}"),
    "stat_identity": ("the data as they are", ""),
}
"""What each layer adds, and its usual arguments."""

_SCALE = "name, breaks, labels, limits"
_SCALE_HELP = "name is its title, breaks its ticks or keys, and labels their text."
_POSITION_SCALES = {
    "continuous": f"{_SCALE}, expand, n.breaks, transform",
    "discrete": f"{_SCALE}, expand, drop",
    **dict.fromkeys(("log10", "sqrt", "reverse"), f"{_SCALE}, expand"),
    **dict.fromkeys(("date", "datetime"), f"{_SCALE}, date_breaks, date_labels, expand"),
}
_ANY_SCALES = {"manual": f"{_SCALE}, values", "identity": _SCALE, "discrete": _SCALE}
_COLOUR_SCALES = {
    **_ANY_SCALES,
    **dict.fromkeys(("continuous", "gradient"), f"{_SCALE}, low, high"),
    **dict.fromkeys(("brewer", "distiller"), f"{_SCALE}, type, palette, direction"),
    **dict.fromkeys(("viridis_c", "viridis_d"), f"{_SCALE}, option, direction"),
    "gradient2": f"{_SCALE}, low, mid, high, midpoint",
    "gradientn": f"{_SCALE}, colours, values",
    "grey": f"{_SCALE}, start, end",
    "hue": _SCALE,
}
_AMOUNT_SCALES = {**_ANY_SCALES, **dict.fromkeys(("", "continuous"), f"{_SCALE}, range")}
_SCALES = {
    "x y": _POSITION_SCALES,
    "colour color fill": _COLOUR_SCALES,
    "alpha linewidth": _AMOUNT_SCALES,
    "size": {**_AMOUNT_SCALES, "area": f"{_SCALE}, max_size"},
    "shape linetype": {**_ANY_SCALES, "": _SCALE},
}

_THEMES = "grey gray bw minimal classic light dark linedraw void".split()
_OTHERS = {
    "labs(..., title, subtitle, caption, x, y)": "Set the titles of a plot, its axes and legends.",
    "facet_wrap(facets, nrow, ncol, scales, labeller, ...)": (
        'Draw a panel for each group: facet_wrap(~ cyl). scales = "free" gives each its own axes.'
    ),
    "facet_grid(rows, cols, scales, space, labeller, margins, ...)": (
        "Draw a grid of panels: facet_grid(am ~ cyl)."
    ),
    "coord_cartesian(xlim, ylim, expand, ...)": "Zoom in, without dropping data as xlim() does.",
    "coord_flip(xlim, ylim, expand, ...)": "Swap the axes, as for horizontal bars.",
    "coord_fixed(ratio, xlim, ylim, expand, ...)": "Give a unit the same length on both axes.",
    "coord_equal(ratio, xlim, ylim, expand, ...)": "Give a unit the same length on both axes.",
    "coord_trans(x, y, xlim, ylim, ...)": 'Transform the axes after the statistics: y = "log10".',
    "coord_polar(theta, start, direction, ...)": 'Bend a plot round. theta = "y" makes a pie.',
    "position_identity(...)": "Leave overlapping marks where they are.",
    "position_dodge(width, preserve, ...)": "Put overlapping marks side by side.",
    "position_dodge2(width, preserve, padding, reverse, ...)": "Put boxes side by side.",
    "position_stack(vjust, reverse, ...)": "Stack marks. vjust = 0.5 centres labels in their bars.",
    "position_fill(vjust, reverse, ...)": "Stack marks as shares of their total.",
    "position_jitter(width, height, seed, ...)": "Move points a little at random.",
    "position_jitterdodge(jitter.width, jitter.height, dodge.width, seed, ...)": (
        "Put groups of points side by side, and move each point a little."
    ),
    "position_nudge(x, y, ...)": "Move marks by a fixed amount.",
    "guides(...)": 'Set or remove legends: guides(fill = "none").',
    "guide_legend(title, ..., nrow, ncol, reverse, order, override.aes)": "A legend of keys.",
    "guide_colourbar(title, ..., reverse, order)": "A legend that is a bar of colour.",
    "guide_colorbar(title, ..., reverse, order)": "A legend that is a bar of colour.",
    "guide_none(...)": "No legend.",
    "theme(..., legend.position, plot.title, axis.title, axis.text.x, axis.text.y, panel.grid)": (
        "Change a plot's looks: theme(axis.text.x = element_text(angle = 45, hjust = 1))."
    ),
    "element_text(family, face, colour, size, hjust, vjust, angle, ...)": "Text, in theme().",
    "element_line(colour, linewidth, linetype, ...)": "A line, in theme().",
    "element_rect(fill, colour, linewidth, linetype, ...)": "A background or border, in theme().",
    "element_blank(...)": "Nothing, in theme(): removes the element.",
    "arrow(angle, length, ends, type, ...)": "An arrowhead for geom_segment().",
}


def _usages() -> Iterator[tuple[str, str, str]]:
    """Each function's signature, description and example."""
    examples = part_examples()
    for names, (what, usual) in _LAYERS.items():
        for name in names.split():
            partner = "stat" if name.startswith("geom") else "geom"
            formals = ["mapping", "data", partner, "position", "...", *usual.split()]
            yield f"{name}({', '.join(formals)})", f"Add to a ggplot {what}.", examples[name]
    for aesthetics, kinds in _SCALES.items():
        for aesthetic, (kind, arguments) in product(aesthetics.split(), kinds.items()):
            name = f"scale_{aesthetic}_{kind}".rstrip("_")
            description = f"Set how a ggplot turns data into {aesthetic}. {_SCALE_HELP}"
            yield f"{name}({arguments}, ...)", description, scale_example(name, aesthetic, kind)
    for theme in _THEMES:
        name, description = f"theme_{theme}", f"Give a ggplot the {theme} look."
        yield f"{name}(base_size, base_family, ...)", description, theme_example(name)
    for usage, description in _OTHERS.items():
        yield usage, description, examples[usage.partition("(")[0]]


def _declare(usage: str, doc: str) -> None:
    name, _, listing = usage.removesuffix(")").partition("(")
    formals = [formal for formal in listing.split(", ") if formal != "..."]

    @builtin(usage, ignore=formals, doc=doc)  # the context supplies them all
    def record(context: Context, dots: LazyDots) -> Value:
        try:
            given = [(formal, value) for formal in formals if (value := context.given(formal))]
            arguments = named_arguments([*given, *dots.force().items()], name)
        except RError as error:
            error.hint = _aes_hint(error, name, context) or error.hint
            raise
        if "mapping" in arguments:
            checked_mapping(arguments["mapping"])
        if "data" in arguments and arguments["data"].type_name != "closure":
            checked_data(arguments["data"])
        return checked(Part(name, arguments)).to_r()


def _aes_hint(error: RError, function: str, context: Context) -> str | None:
    """For `geom_point(colour = cyl)`, where a column is named outside `aes()`."""
    for name, argument in zip(context.names, context.args, strict=True):
        code = argument.expr if isinstance(argument, Promise) else None
        if isinstance(code, Symbol) and error.message == f"object '{code.name}' not found":
            if function.startswith("facet"):
                return f"Put ~ before the column: ~ {code.name}"
            if function.startswith("geom") and standard_name(name or "x") in AESTHETICS:
                mapping = f"{name or 'x'} = {code.name}"
                return f"A column goes inside aes(), as in aes({mapping}). Text needs quotes."
    return None


for _usage, _description, _example in _usages():
    _declare(_usage, f"{_description}\n\nExample:\n    " + _example.replace("\n", "\n    "))
