"""caret's `dummyVars`: a 0/1 column for each level of each factor."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Double,
    Encoding,
    Invisible,
    List,
    Logical,
    ModelFrame,
    RError,
    Value,
    as_character,
    as_formula,
    builtin,
    call,
    deparse_line,
    design_matrix,
    is_factor,
    levels_of,
    model_frame,
    write_lines,
)

R_PACKAGE = "caret"


@builtin('dummyVars(formula, data, sep = ".", levelsOnly = FALSE, fullRank = FALSE, ...)')
def dummy_vars(
    formula: Value, data: Value, sep: str | None, levels_only: bool, full_rank: bool
) -> List:
    """Learn the dummy columns of a formula's factors. `predict` then makes them for any rows.

    `fullRank = TRUE` leaves out each factor's first level, as a regression needs.

    Example:
        dummies <- dummyVars(~ ., data = iris)
        head(predict(dummies, iris))
    """
    table = call("as.data.frame", data)
    frame = model_frame(formula, table, na_action="na.pass", drop_unused=False)
    encoding = Encoding.of_frame(frame)._replace(contrasts=_codings(frame, sep or "", full_rank))
    factors = [name for name, column in frame.columns.items() if is_factor(column)]
    components = {
        "form": as_formula(formula),
        "vars": call("all.vars", frame.terms.formula),
        "facVars": Character(factors),
        "lvls": List.named({name: Character(levels_of(frame.columns[name])) for name in factors}),
        "sep": sep,
        "levelsOnly": levels_only,
        "fullRank": full_rank,
    }
    return List.named(components | encoding.components()).with_class("dummyVars")


def _codings(frame: ModelFrame, sep: str, full_rank: bool) -> dict[str, Value]:
    """caret puts its separator after the name of a factor, but not of text or a logical."""
    xlevels = Encoding.of_frame(frame).xlevels
    codings: dict[str, Value] = {}
    for name, column in frame.predictors.items():
        levels = ["FALSE", "TRUE"] if isinstance(column, Logical) else xlevels.get(name)
        if levels and not (full_rank and column.inherits("ordered")):
            labels = [
                f"{sep * is_factor(column)}{level}"
                for level in Character(levels[full_rank:]).spelled()
            ]
            indicators = np.eye(len(levels))[:, int(full_rank) :]
            codings[name] = Double.from_array(indicators, levels, labels)
    return codings


@builtin("predict.dummyVars(object, newdata, na.action = na.pass, ...)")
def predict_dummy_vars(object_: List, newdata: Value, na_action: Value) -> Value:
    """A numeric matrix of the rows, with dummies in place of the factors."""
    encoding = Encoding.of_model(object_)
    frame = encoding.frame(call("as.data.frame", newdata), na_action=na_action)
    # With no intercept, the design would not use the first factor's own coding.
    frame = frame._replace(terms=frame.terms._replace(intercept=True))
    design = design_matrix(frame, encoding.contrasts).without_intercept()
    columns = design.columns
    if object_.field("levelsOnly", Logical).data[0]:
        sep = "".join(as_character(object_.get("sep") or NULL).tolist())
        levels = object_.field("lvls", List).items()
        short = {
            f"{name}{sep}{level}": level
            for name, each in levels
            for level in as_character(each).tolist()
        }
        columns = [short.get(column, column) for column in columns]
        if len(set(columns)) < len(columns):
            raise RError("levelsOnly = TRUE needs levels that no two factors share")
    return Double.from_array(design.x, design.rows, columns)


@builtin("print.dummyVars(x, ...)")
def print_dummy_vars(x: List) -> Invisible:
    """Show the formula and the kind of coding."""
    lines = [
        "Dummy Variable Object",
        "",
        f"Formula: {deparse_line(x.field('form', Value))}",
        f"{len(x.field('vars', Character))} variables, {len(x.field('lvls', List))} factors",
    ]
    if x.field("levelsOnly", Logical).data[0]:
        lines.append("Factor variable names will be removed")
    elif isinstance(sep := x.get("sep"), Character):
        lines.append(f"Variables and levels will be separated by '{sep.data[0]}'")
    rank = "full" if x.field("fullRank", Logical).data[0] else "less than full"
    write_lines([*lines, f"A {rank} rank encoding is used"])
    return Invisible(x)
