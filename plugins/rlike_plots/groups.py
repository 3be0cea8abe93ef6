"""Plots that set groups apart by colour and symbol."""

from __future__ import annotations

from rlike.plugin.api import (
    Call,
    Character,
    Look,
    ModelFrame,
    Promise,
    Value,
    Vector,
    legend_outside,
    model_frame,
    terms_of,
)

GROUP_COLOURS = "#2166AC #D6604D #1B9E77 #E6A100 #7570B3 #666666 #E7298A #66A61E".split()


def grouped_frame(
    formula: Value, data: Value | None, subset: Promise | None
) -> tuple[ModelFrame, tuple[str, Vector] | None]:
    """The complete rows of `y ~ x | group`, and the group's name and values if there is one."""
    right = formula.args[-1] if isinstance(formula, Call) else None
    if not (isinstance(formula, Call) and isinstance(right, Call) and right.name == "|"):
        return model_frame(formula, data, subset=subset), None
    joined = formula.with_args([*formula.args[:-1], Call("+", right.args)])
    frame = model_frame(joined, data, subset=subset)
    name = list(frame.columns)[-1]
    rest = {other: column for other, column in frame.columns.items() if other != name}
    terms = terms_of(formula.with_args([*formula.args[:-1], right.args[0]]))
    return frame._replace(terms=terms, columns=rest), (name, frame.columns[name])


def add_key(levels: list[str], title: str, look: Look) -> None:
    """A legend to the right of the panel, where it hides nothing."""
    legend_outside(look.without("cex", "bty").but(legend=Character(levels), title=title))
