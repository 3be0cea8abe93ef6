"""An example for each function of the vocabulary: a plot, and the part added to it."""

from __future__ import annotations

import re

_CALLED = re.compile(r"(\w+)\(")
_CARS = "ggplot(mtcars, aes(wt, mpg))"
_POINTS = f"{_CARS} + geom_point()"
_GROUPS = "ggplot(mtcars, aes(factor(cyl), mpg))"
_BARS = "ggplot(mtcars, aes(factor(cyl), fill = factor(am)))"
_RANGES = "ggplot(BOD, aes(Time, demand, ymin = demand - 2, ymax = demand + 2))"

_ADDITIONS = {
    _CARS: """
        geom_point(colour = "steelblue", size = 3); geom_jitter(width = 0.1); geom_count()
        geom_text(aes(label = cyl)); geom_label(aes(label = cyl)); geom_blank(); stat_identity()
        geom_bin2d(bins = 6); geom_bin_2d(bins = 6); stat_bin2d(bins = 6); stat_bin_2d(bins = 6)
        geom_point(position = position_jitter(width = 0.1))
        geom_text(aes(label = cyl), position = position_nudge(y = 1))
    """,
    _POINTS: """
        geom_smooth(method = "lm"); stat_smooth(se = FALSE); geom_rug(); stat_ellipse()
        geom_hline(yintercept = 20); geom_vline(xintercept = 3, linetype = "dashed")
        geom_abline(intercept = 37, slope = -5)
        geom_density2d(); geom_density_2d(); stat_density2d(); stat_density_2d()
        geom_function(fun = function(x) 60 / x); stat_function(fun = function(x) 60 / x)
        facet_wrap(~ cyl); facet_grid(am ~ cyl, labeller = label_both)
        coord_cartesian(xlim = c(2, 4)); coord_flip(); coord_fixed(0.1); coord_equal(0.1)
        coord_trans(y = "log10"); labs(title = "Fuel use", x = "Weight", y = "Miles a gallon")
        theme(plot.title = element_text(hjust = 0.5), panel.grid = element_blank())
        theme(axis.line = element_line("black"), panel.background = element_rect("ivory"))
    """,
    "ggplot(BOD, aes(Time, demand))": """
        geom_line(linewidth = 1); geom_path(); geom_step(); geom_col(); geom_area(); geom_polygon()
        geom_segment(aes(xend = Time, yend = 0), arrow = arrow())
        geom_rect(aes(xmin = Time, xmax = Time + 0.5, ymin = 0, ymax = demand))
        geom_errorbarh(aes(xmin = Time - 1, xmax = Time + 1))
    """,
    _RANGES: """
        geom_errorbar(width = 0.2); geom_linerange(); geom_pointrange(); geom_crossbar()
        geom_ribbon(alpha = 0.3)
    """,
    "ggplot(mtcars, aes(mpg))": """
        geom_histogram(binwidth = 5); geom_freqpoly(bins = 8); geom_density(); stat_density()
        geom_dotplot(binwidth = 1); stat_bin(bins = 8); stat_ecdf()
    """,
    "ggplot(mtcars, aes(sample = mpg))": "geom_qq(); stat_qq(); geom_qq_line(); stat_qq_line()",
    "ggplot(mtcars, aes(factor(cyl), factor(am), fill = mpg))": "geom_tile(); geom_raster()",
    _GROUPS: """
        geom_boxplot(); geom_violin(); stat_boxplot(); stat_summary(fun = mean, geom = "point")
        geom_point(aes(colour = factor(am)), position = position_jitterdodge())
    """,
    _BARS: """
        geom_bar(); stat_count(); geom_bar(position = position_dodge())
        geom_bar(position = position_dodge2()); geom_bar(position = position_stack(reverse = TRUE))
        geom_bar(position = position_fill()); geom_bar(position = position_identity(), alpha = 0.5)
    """,
    f"{_BARS} + geom_bar()": """
        guides(fill = guide_legend("Manual", reverse = TRUE)); guides(fill = guide_none())
    """,
    f"{_CARS} + geom_point(aes(colour = hp))": """
        guides(colour = guide_colourbar("Power")); guides(colour = guide_colorbar("Power"))
    """,
    'ggplot(mtcars, aes("", fill = factor(cyl))) + geom_bar()': 'coord_polar(theta = "y")',
}

_TWO_VALUES = {
    **dict.fromkeys(("colour", "color", "fill"), 'c("tomato", "navy")'),
    **dict.fromkeys(("size", "linewidth", "linetype", "shape"), "c(1, 2)"),
    "alpha": "c(0.3, 1)",
}
_SCALE_ARGUMENTS = {
    "gradient": 'low = "yellow", high = "red"',
    "gradient2": "midpoint = 150",
    "gradientn": "colours = rainbow(4)",
    "brewer": 'palette = "Set1"',
    "date": 'date_labels = "%d %b"',
}
_FOR_CATEGORIES = ("manual", "discrete", "brewer", "viridis_d", "grey", "hue")
_MARKS = {"fill": "geom_tile", "linewidth": "geom_line", "linetype": "geom_line"}


def part_examples() -> dict[str, str]:
    """The first example that calls each function."""
    found: dict[str, str] = {}
    for plot, additions in _ADDITIONS.items():
        for addition in additions.strip().replace(";", "\n").split("\n"):
            for name in _CALLED.findall(addition):
                found.setdefault(name, f"{plot} +\n  {addition.strip()}")
    return found


def theme_example(name: str) -> str:
    return f"{_POINTS} + {name}()"


def scale_example(name: str, aesthetic: str, kind: str) -> str:
    column, arguments = "hp", _SCALE_ARGUMENTS.get(kind, f'name = "{aesthetic.title()}"')
    if kind in ("date", "datetime"):
        column = f'as.{"Date" if kind == "date" else "POSIXct"}("2025-01-01") + hp'
    elif kind == "identity":
        column = f"{_TWO_VALUES[aesthetic]}[am + 1]"
    elif kind in _FOR_CATEGORIES or aesthetic in ("shape", "linetype"):
        column = "factor(am)"
    if kind == "manual":
        arguments = f"values = {_TWO_VALUES[aesthetic]}"
    mark = _MARKS.get(aesthetic, "geom_point")
    plot = "ggplot(mtcars, aes(gear, carb))" if aesthetic == "fill" else _CARS
    return f"{plot} + {mark}(aes({aesthetic} = {column})) +\n  {name}({arguments})"
