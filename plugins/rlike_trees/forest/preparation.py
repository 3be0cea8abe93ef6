"""Preparing for a forest: filling gaps in the data, and choosing `mtry`."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    Character,
    Dots,
    Double,
    List,
    Logical,
    Look,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    format_number,
    is_factor,
    is_frame,
    new_panel,
    number,
    row_count,
    unfactor,
    write,
)
from rlike_trees.forest.inputs import as_table
from rlike_trees.forest.model import classes_of, out_of_bag_error


@builtin("na.roughfix(object, ...)")
def na_roughfix(object_: Vector) -> Vector:
    """Fill each gap with its column's median, or for a category its commonest level.

    Example:
        head(na.roughfix(airquality))
    """
    if is_frame(object_):
        return List([na_roughfix(column) for column in object_.tolist()], object_.attrs)
    if isinstance(object_, List | Logical) and object_.has_na():
        raise RError("na.roughfix only works for numeric or factor")
    gaps = object_.is_na()
    if not gaps.any() or gaps.all():
        return object_
    if isinstance(object_, Character):
        return unfactor(na_roughfix(as_factor(object_)))
    if is_factor(object_):
        commonest = np.bincount(codes_of(object_)[~gaps]).argmax() + 1
        return object_.like(np.where(gaps, commonest, object_.data), object_.attrs)
    columns = as_double(object_).data.reshape(-1, row_count(object_)).copy()
    for column in columns:
        if not (missing := np.isnan(column)).all():
            column[missing] = np.median(column[~missing])
    return Double(columns.ravel(), object_.attrs)


@builtin(
    "tuneRF(x, y, mtryStart, ntreeTry = 50, stepFactor = 2, improve = 0.05, trace = TRUE,"
    " plot = TRUE, doBest = FALSE, ...)"
)
def tune_forest(
    x: Value,
    y: Value,
    mtry_start: int | None,
    ntree_try: int,
    step_factor: float,
    improve: float,
    trace: bool,
    plot: bool,
    do_best: bool,
    dots: Dots,
) -> Value:
    """Search for the `mtry` with the least out-of-bag error.

    From `mtryStart` it divides, then multiplies, by `stepFactor` for as long as the error falls
    by the share `improve`. doBest = TRUE returns a forest with the best value.

    Example:
        tuneRF(mtcars[-1], mtcars$mpg)
    """
    if improve < 0 or not 0 < step_factor < math.inf:
        raise RError("improve must be non-negative, and stepFactor positive.")
    errors: dict[int, float] = {}
    say = write if trace else lambda _text: None

    def attempt(mtry: int | None, gap: str) -> int:
        forest = as_list(call("randomForest", x, y, dots, mtry=mtry, ntree=ntree_try))
        used = int(number(forest.get("mtry")))
        errors[used] = error = out_of_bag_error(forest)
        shown = format_number(error)
        if classes_of(forest):
            shown = f"{format_number(round(100 * error, 2))}%"
        say(f"mtry = {used} {gap}OOB error = {shown} \n")
        return used

    start, width = attempt(mtry_start, " "), len(as_table(x))
    least = errors[start]
    for direction in ("left", "right"):
        say(f"Searching {direction} ...\n")
        mtry = start
        while (mtry := _next_mtry(mtry, step_factor, direction, width)) not in errors:
            attempt(mtry, "\t")
            gain = 1 - errors[mtry] / least if least else math.nan
            write(f"{format_number(gain)} {format_number(improve)} \n")
            if not gain > improve:
                break
            least = errors[mtry]
    table = np.array(sorted(errors.items()))
    if plot:
        axes = new_panel(Look(), *table.T, xlab="mtry", ylab="OOB Error")
        axes.plot(*table.T, "o-", color="black", markerfacecolor="white")
        axes.set_xticks(table[:, 0])
    if do_best:
        return call("randomForest", x, y, dots, mtry=min(errors, key=errors.__getitem__))
    rows = [f"{mtry}{'.OOB' * is_factor(y)}" for mtry in sorted(errors)]
    return Double.from_array(table, rows, ["mtry", "OOBError"])


def _next_mtry(mtry: int, factor: float, direction: str, width: int) -> int:
    moved = math.ceil(mtry / factor) if direction == "left" else int(mtry * factor)
    return min(max(moved, 1), width)
