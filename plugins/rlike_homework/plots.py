"""The picture of a sensitivity analysis: predictions as lines, and observed rates as dots."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rlike.plugin.api import Array, Look, Mask, figure, name_ticks, new_panel
from rlike_homework.inputs import Input
from rlike_homework.scenario import Axis, Scenario
from rlike_homework.subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7F3C8D", "#666666")
"""Told apart by colour-blind readers too."""
_GREY = "#555555"
_CURVE_POINTS = 121
_PANELS_ACROSS = 3


class _Curves(NamedTuple):
    """One model's predictions along x, with a column for each value of `by`."""

    x: Array
    y: Array
    outside: Mask
    marker: str

    def draw(self, axes: Axes, column: int, colour: str) -> None:
        y, inside = self.y[:, column], ~self.outside[:, column]
        axes.plot(self.x, y, ":" + self.marker, color=colour, lw=1.4, mfc="white")
        axes.plot(self.x, np.where(inside, y, np.nan), "-" + self.marker, color=colour, lw=2)


def plot_scenario(
    scenario: Scenario, subjects: Mapping[str, Subject], look: Look, *, observed: bool
) -> None:
    """One model gets a colour for each value of `by`. Several get a colour each, in panels."""
    first = next(iter(subjects.values()))
    curves = [_curves(scenario, subject) for subject in subjects.values()]
    rates = _observed_rates(scenario, subjects) if observed else []
    look = look.otherwise(xlab=scenario.x.name, ylab=first.outcome)
    groups = [f"{scenario.by.name} = {x}" for x in scenario.by.labels] if scenario.by else []
    keys = _keys(list(subjects) if len(curves) > 1 else groups, curves, observed=bool(rates))
    if len(curves) > 1 and groups:
        panels = _panels(groups, look, keys, scenario.held_text)
    else:
        axes = new_panel(look, sub=scenario.held_text and f"With {scenario.held_text}")
        if keys:
            axes.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        panels = [axes] * scenario.shape[1]
    for column, axes in enumerate(panels):
        for position, model in enumerate(curves):
            model.draw(axes, column, _colour(position if len(curves) > 1 else column))
        if rates:
            x, y, size = rates[column]
            colour = _GREY if len(curves) > 1 else _colour(column)
            axes.scatter(x, y, size, colour, alpha=0.45, linewidths=0)
    for axes in dict.fromkeys(panels):
        _finish(axes, scenario.x, look, is_probability=first.level is not None)


def _colour(position: int) -> str:
    return PALETTE[position % len(PALETTE)]


def _places(x: Axis) -> Array:
    return np.arange(len(x.values)) if x.input.has_levels else x.values


def _curves(scenario: Scenario, subject: Subject) -> _Curves:
    x = scenario.x
    stepped = x.input.is_discrete or len(x.values) == 1
    if not stepped:
        x = x._replace(values=np.linspace(x.values.min(), x.values.max(), _CURVE_POINTS))
    fine = scenario._replace(x=x)
    return _Curves(_places(x), fine.predictions(subject), fine.outside(subject), "s" * stepped)


def _observed_rates(
    scenario: Scenario, subjects: Mapping[str, Subject]
) -> list[tuple[Array, Array, Array]]:
    """For each column, the place, mean outcome and dot size of the rows nearest each x."""
    varied = {axis.name for axis in (scenario.x, scenario.by) if axis}
    subject = next((s for s in subjects.values() if varied <= s.inputs.keys()), None)
    truth = subject.observed() if subject else None
    if subject is None or truth is None:
        return []
    bins = _nearest(subject.inputs[scenario.x.name], scenario.x)
    peers = [rows & (bins >= 0) & np.isfinite(truth) for rows in scenario.peers(subject)]
    counts = np.array([np.bincount(bins[rows], None, scenario.shape[0]) for rows in peers])
    totals = np.array([np.bincount(bins[rows], truth[rows], scenario.shape[0]) for rows in peers])
    means = totals / np.where(counts, counts, np.nan)
    sizes = 14 + 130 * counts / max(counts.max(), 1)
    return [(_places(scenario.x), mean, size) for mean, size in zip(means, sizes, strict=True)]


def _nearest(column: Input, x: Axis) -> Array:
    """The row of the table that each training row belongs to, or -1."""
    if column.is_discrete or len(x.values) == 1:
        matches = np.column_stack([column.near(value) for value in x.values])
        return np.where(matches.any(axis=1), matches.argmax(axis=1), -1)
    order = np.argsort(x.values)
    grid = np.pad(x.values[order], 1, "reflect", reflect_type="odd")
    edges = (grid[1:] + grid[:-1]) / 2
    return np.asarray(np.r_[-1, order, -1][np.digitize(column.values, edges)])


def _keys(names: Sequence[str], curves: Sequence[_Curves], *, observed: bool) -> list[Line2D]:
    from matplotlib.lines import Line2D

    # Without the space, matplotlib would hide a name that starts with an underscore.
    keys = [Line2D([], [], color=_colour(i), lw=2, label=f" {n}") for i, n in enumerate(names)]
    if observed:
        dot = Line2D([], [], color=_GREY, ls="", marker="o", mew=0, ms=8, alpha=0.5)
        dot.set_label(" observed")
        keys.append(dot)
    if any(model.outside.any() for model in curves):
        keys.append(Line2D([], [], color=_GREY, ls=":", label=" outside the data"))
    return keys


def _panels(titles: Sequence[str], look: Look, keys: list[Line2D], held: str) -> list[Axes]:
    across = min(len(titles), _PANELS_ACROSS + (len(titles) > 9))
    down = math.ceil(len(titles) / across)
    width = max(7.0, 3.0 * across)
    with figure(width, 1.5 + 2.7 * down) as page:
        page.set_layout_engine("constrained", w_pad=0.08, h_pad=0.08)
        panels: list[Axes] = []
        for position, title in enumerate(titles):
            shared = panels[0] if panels else None
            axes = page.add_subplot(down, across, position + 1, sharex=shared, sharey=shared)
            axes.set_title(title, fontsize=11)
            axes.set(xlabel=look.text("xlab"), ylabel=look.text("ylab"))
            axes.yaxis.label.set_visible(position % across == 0)
            axes.tick_params(labelleft=position % across == 0)
            panels.append(axes)
        panels[0].set(xlim=look.limits("xlim"), ylim=look.limits("ylim"))
        panels[0].set(autoscalex_on="xlim" not in look, autoscaley_on="ylim" not in look)
        heading = look.text("main", held and f"With {held}")
        page.suptitle(textwrap.fill(heading, int(11 * width)), fontsize=11)
        page.legend(handles=keys, loc="outside lower center", ncols=5, frameon=False)
    return panels


def _finish(axes: Axes, x: Axis, look: Look, *, is_probability: bool) -> None:
    axes.grid(axis="y", color="#E8E8E8")
    axes.set_axisbelow(True)
    if is_probability and "ylim" not in look:
        axes.set_ylim(-0.04, 1.04)
    if x.input.is_discrete or x.input.is_time:
        name_ticks(axes, "x", _places(x), x.labels, look)
