"""`plot(net)`: the nodes, the bias nodes, and every weight."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rlike.plugin.api import Array, Character, Value, as_integer, builtin, figure, number_text
from rlike_neuralnet.model import Fitted, repetition, repetitions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Point = tuple[float, float]

# In inches, which are also the diagram's coordinates.
_RADIUS, _LETTER, _LINE_OF_TEXT, _FAN, _SHELF, _TALLEST = 0.2, 0.085, 0.17, 0.45, 0.8, 80.0
_INK, _BIAS, _NEGATIVE, _FILL = "#222222", "#1f5fbf", "#b5452f", "#f1f1f1"
_MOST_LABELS = 400


@builtin("plot.nn(x, rep = NULL, intercept = TRUE, information = TRUE, show.weights = TRUE, ...)")
def plot(
    x: Value, rep: Value | None, intercept: bool, information: bool, show_weights: bool
) -> None:
    """Draw a network with its weights. Bias nodes are blue, and negative weights red."""
    chosen = repetitions(x)
    if isinstance(rep, Character):  # "best"
        chosen = [min(chosen, key=lambda fitted: fitted.error)]
    elif rep is not None:
        chosen = [repetition(x, number) for number in as_integer(rep).data.tolist()]
    for fitted in chosen:
        _draw(fitted, intercept, information, show_weights and len(fitted.weights) <= _MOST_LABELS)


def _draw(fitted: Fitted, intercept: bool, information: bool, show_weights: bool) -> None:
    sizes = fitted.network.sizes
    fans = [_LINE_OF_TEXT * size * show_weights for size in (*sizes[1:], 0)]
    places = [size + (intercept and depth < len(sizes) - 1) for depth, size in enumerate(sizes)]
    tall = max(3.0, *(count * max(fan + 0.2, 0.6) for count, fan in zip(places, fans, strict=True)))
    tall = min(tall, _TALLEST)
    gap = _FAN + _SHELF + max(1.3, tall / 5)
    left, right = (
        0.7 + _LETTER * max(map(len, names)) for names in (fitted.inputs, fitted.outputs)
    )
    width, height = left + gap * (len(sizes) - 1) + right, tall + 0.7
    columns = [
        [(left + gap * depth, 0.5 + tall * (1 - (place + 0.5) / count)) for place in range(count)]
        for depth, count in enumerate(places)
    ]
    nodes = [column[-size:] for column, size in zip(columns, sizes, strict=True)]

    with figure(width, height) as page:
        axes = page.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
        axes.set_axis_off()
        for depth, weights in enumerate(fitted.network.layers(fitted.weights)):
            for source, row in zip(nodes[depth], weights[1:], strict=True):
                _node(axes, source, _INK)
                _connect(axes, source, nodes[depth + 1], row, None, show_weights)
            if intercept:
                _node(axes, columns[depth][0], _BIAS, "1")
                _connect(axes, columns[depth][0], nodes[depth + 1], weights[0], _BIAS, show_weights)
        for name, (x, y) in zip(fitted.inputs, nodes[0], strict=True):
            axes.text(x - 1.5 * _RADIUS, y, name, ha="right", va="center", parse_math=False)
        for name, (x, y) in zip(fitted.outputs, nodes[-1], strict=True):
            _node(axes, (x, y), _INK)
            axes.text(x + 1.5 * _RADIUS, y, name, ha="left", va="center", parse_math=False)
        if information:
            summary = f"Error: {number_text(round(fitted.error, 6))}   Steps: {fitted.steps}"
            axes.text(width / 2, 0.2, summary, ha="center")


def _node(axes: Axes, centre: Point, colour: str, label: str = "") -> None:
    from matplotlib.patches import Circle

    axes.add_patch(Circle(centre, _RADIUS, facecolor=_FILL, edgecolor=colour, zorder=3))
    axes.text(*centre, label, color=colour, ha="center", va="center", zorder=4)


def _connect(
    axes: Axes,
    source: Point,
    targets: list[Point],
    weights: Array,
    colour: str | None,
    labelled: bool,
) -> None:
    """Each line runs level for a stretch, as a shelf for its weight, so that no two labels meet."""
    x, y = source
    for place, (target, weight) in enumerate(zip(targets, weights, strict=True)):
        ink = colour or (_NEGATIVE if weight < 0 else _INK)
        level = y + _LINE_OF_TEXT * ((len(targets) - 1) / 2 - place)
        shelf = [(x + _FAN, level), (x + _FAN + _SHELF, level)] if labelled else []
        axes.plot(*zip(source, *shelf, target, strict=True), color=ink, linewidth=0.7, alpha=0.55)
        if labelled:
            text = number_text(round(weight, 5), 8)
            axes.text(
                x + _FAN + _SHELF, level, text, color=ink, fontsize=8, ha="right", va="bottom"
            )
