"""Tables of counts, with their margins and proportions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from string import ascii_uppercase

import numpy as np

from rlike.library.base.arrays.binding import argument_labels
from rlike.library.base.arrays.matrices import margins_of
from rlike.library.base.crossing import cell_codes
from rlike.library.base.elements import as_atomic
from rlike.library.base.factors import (
    factor_of,
    in_given_order,
    texts_of,
    to_factor,
    with_levels,
)
from rlike.library.base.frames.grids import grid_frame
from rlike.library.base.frames.making import tidy_names, with_given_row_names
from rlike.runtime import Context, LazyDots, Subscripts, builtin, call, match_choice
from rlike.values import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Numeric,
    Promise,
    RError,
    Value,
    Vector,
    as_double,
    as_integer,
    axis_count,
    is_factor,
    is_frame,
    levels_of,
    make_frame,
)
from rlike.values.deparse import deparse
from rlike.values.distinct import unique_names
from rlike.values.extraction import subset, subsettable, take
from rlike.values.memory import require_memory

_MOST_CELLS = 2**31


def table_shape(factors: Sequence[Vector]) -> list[int]:
    shape = [len(levels_of(factor)) for factor in factors]
    if math.prod(shape) >= _MOST_CELLS:
        hint = "Give table() one or two columns, not a whole data frame."
        raise RError("attempt to make a table with >= 2^31 elements", hint=hint)
    return shape


def as_cross_table(cells: Vector, factors: Sequence[Vector], names: Sequence[str]) -> Vector:
    shaped = cells.with_attr("dim", Integer(table_shape(factors)))
    return shaped.with_dimnames(*map(levels_of, factors), axes=names).with_class("table")


def count_table(factors: Sequence[Vector], names: Sequence[str]) -> Vector:
    """How often each combination of levels occurs."""
    size = math.prod(table_shape(factors))
    require_memory(size)
    counts = np.bincount(cell_codes(factors) + 1, minlength=size + 1)[1:]
    return as_cross_table(Integer(counts), factors, names)


def counted_factor(x: Value, exclude: Vector | None, use_na: str) -> Integer:
    """The factor whose levels a table shows. Whatever it leaves as NA is not counted."""
    if is_factor(x) or exclude is None and use_na == "no":
        factor = to_factor(x)
    else:
        factor = factor_of(x, exclude=NULL)
    levels: list[str | None] = [*levels_of(factor)]
    if None not in levels and (use_na == "always" or use_na == "ifany" and factor.has_na()):
        factor = factor_of(factor, Character([*levels, None]), NULL)
        levels.append(None)
    if exclude is None:
        unwanted = ["NaN"] if use_na == "no" and isinstance(x, Double) else []
    else:
        unwanted = [text for text in texts_of(exclude).tolist() if text or use_na != "always"]
    kept = [level for level in levels if level not in unwanted]
    return factor if kept == levels else with_levels(factor, kept)


@builtin('table(..., exclude, useNA = "no", dnn, deparse.level = 1)')
def table(
    dots: LazyDots,
    exclude: Promise | None,
    use_na: Value,
    dnn: Promise | None,
    deparse_level: int,
    context: Context,
) -> Vector:
    """Count how often each value, or each combination of values, occurs."""
    values = dots.force().values
    names = argument_labels(dots, deparse_level)
    if len(values) == 1 and isinstance(whole := values[0], List) and not whole.inherits("POSIXlt"):
        values = whole.tolist()
        numbered = [f"{names[0]}.{i + 1}" for i in range(len(values))]
        names = whole.names or (numbered if len(values) > 1 else names)
    if not values:
        raise RError("nothing to tabulate")
    values = list(map(as_atomic, values))
    if len(set(map(len, values))) > 1:
        raise RError("all arguments must have the same length", hint=_length_hint(dots, values))
    excluded = subsettable(exclude.value()) if exclude else None
    how = match_choice(use_na, ("no", "ifany", "always"))
    if excluded and not excluded.has_na() and not context.supplied("useNA"):
        how = "ifany"
    counts = count_table([counted_factor(x, excluded, how) for x in values], names)
    if dnn is None:
        return counts
    titled = call("names<-", counts.attrs["dimnames"], value=dnn.value())
    return counts.with_attr("dimnames", titled)


def _length_hint(dots: LazyDots, values: Sequence[Value]) -> str:
    pairs = zip(dots.promises, values, strict=False)
    return "; ".join(f"{deparse(arg.expr)[0]} has {len(x)} values" for arg, x in pairs) + "."


def lettered(count: int) -> list[str]:
    return unique_names([ascii_uppercase[i % 26] for i in range(count)], sep="")


def axis_texts(x: Vector) -> list[Character]:
    """The labels of each axis, with A, B, C and so on for an axis that has none."""
    return [x.axis_labels(axis) or Character(lettered(n)) for axis, n in enumerate(x.dim or ())]


def axis_names(x: Vector) -> list[str]:
    return x.axis_titles or [""] * axis_count(x)


@builtin("as.table(x, ...)", generic=True)
def as_table(x: Value) -> Vector:
    """Convert a matrix or a named vector to a table."""
    if not isinstance(x, Vector) or x.dim is None and not isinstance(x, Numeric):
        hint = "Convert the data frame with as.matrix() first." if is_frame(x) else None
        raise RError("cannot coerce to a table", hint=hint)
    if x.inherits("table"):
        return x
    if x.dim is None:
        x = x.bare().with_attr("dim", Integer([len(x)])).with_dimnames(x.names_vector)
    labelled = x.with_dimnames(*axis_texts(x), axes=x.axis_titles)
    return labelled.with_class("table", *x.classes)


@builtin("is.table(x)")
def is_table(x: Value) -> bool:
    """Whether x is a table of counts, which a data frame is not."""
    return x.inherits("table")


@builtin("`[.table`(x, ..., drop = TRUE)")
def subset_table(x: Vector, dots: Subscripts, drop: bool) -> Value:
    """Take part of a table. What still has dimensions is still a table."""
    part = subset(x, dots.values, drop=drop)
    return part.with_class("table") if "dim" in part.attrs and part is not x else part


@builtin(
    'as.data.frame.table(x, row.names = NULL, ..., responseName = "Freq", stringsAsFactors = TRUE,'
    ' sep = "", base = list(LETTERS))'
)
def table_as_frame(
    x: Vector, row_names: Vector | None, response_name: str, strings_as_factors: bool
) -> List:
    """A data frame with a row for each cell of the table."""
    if x.dim is None:  # a summary, which is a table in name only
        x = as_table(x.without("class"))
    names = [name or f"Var{i}" for i, name in enumerate(axis_names(x), start=1)]
    labels = [in_given_order(texts) if strings_as_factors else texts for texts in axis_texts(x)]
    columns = [*grid_frame(names, labels).tolist(), x.bare()]
    frame = make_frame(zip(tidy_names([*names, response_name]), columns, strict=True))
    return frame if row_names is None else with_given_row_names(frame, row_names)


def _margin_totals(x: Vector, margin: Vector) -> tuple[Array, list[int]]:
    """The sums over the other axes, which stay in place with length one."""
    if x.dim is None:
        hint = "Make a table with table(), or a matrix with as.matrix()."
        raise RError("'x' is not an array", hint=hint)
    if not isinstance(x, Numeric):
        raise RError(f"invalid 'type' ({x.type_name}) of argument")
    axes = margins_of(x, margin)
    others = tuple(axis for axis in range(len(x.dim)) if axis not in axes)
    return as_double(x).array.sum(axis=others, keepdims=True), axes


@builtin("marginSums(x, margin = NULL)", "margin.table(x, margin = NULL)")
def margin_sums(x: Vector, margin: Vector) -> Vector:
    """The totals of a table's rows (margin 1) or columns (margin 2)."""
    totals, axes = _margin_totals(x, margin)
    arranged = np.moveaxis(totals, axes, range(len(axes))).ravel(order="F")
    sums = Double(arranged) if isinstance(x, Double) else as_integer(Double(arranged))
    if not axes:
        return sums
    shaped = sums.with_attr("dim", Integer([totals.shape[axis] for axis in axes]))
    labels = x.dimnames and take(x.dimnames, np.array(axes))
    return shaped.with_attr("dimnames", labels).with_class(*x.classes)


@builtin("proportions(x, margin = NULL)", "prop.table(x, margin = NULL)")
def proportions(x: Vector, margin: Vector) -> Value:
    """Counts as shares of the total, of each row (margin 1) or of each column (margin 2)."""
    if len(margin) == 0:
        return call("/", x, call("sum", x))
    totals, _ = _margin_totals(x, margin)
    return Double((as_double(x).array / totals).ravel(order="F"), x.attrs)
