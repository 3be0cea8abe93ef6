"""A statistic for each group of rows, as a data frame."""

from __future__ import annotations

import numpy as np

from rlike.library.base.crossing import cell_codes
from rlike.library.base.factors import categorical, to_factor
from rlike.library.base.frames.extraction import class_last
from rlike.library.base.frames.grids import grid_frame
from rlike.library.base.frames.making import to_frame
from rlike.library.base.mapping import call_each, results_list
from rlike.modeling import model_frame
from rlike.runtime import Context, LazyDots, builtin, call
from rlike.runtime.closures import Invocable
from rlike.values import (
    Array,
    Call,
    Integer,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    is_factor,
    levels_of,
    make_frame,
    row_count,
)
from rlike.values.combining import combine, scalars_as_vector
from rlike.values.environment import Raw
from rlike.values.extraction import subsettable
from rlike.values.frames import columns_of, take_rows
from rlike.values.grouping import group_rows, match
from rlike.values.language import walk
from rlike.values.ordering import ordering, positions_by_group


def sorted_groups(keys: list[Vector], rows: int) -> list[Array]:
    """The rows of each combination that occurs, the first key changing fastest. NA is dropped."""
    if not keys:
        return [np.arange(rows)]
    codes, first = group_rows(keys)
    groups = positions_by_group(codes, len(first))
    order = ordering([take_rows(key, first) for key in reversed(keys)], na_last=None)
    return [groups[i] for i in order.tolist()]


def _as_column(results: list[Raw], simplify: bool) -> Vector:
    """One value a group makes a vector, and several make a matrix."""
    if simplify and (scalars := scalars_as_vector(results)):
        return scalars
    items = results_list(results)
    lengths = set(map(len, items.data))
    if not simplify or len(lengths) != 1 or lengths == {0}:
        return items
    first = subsettable(items.item(0))
    if lengths == {1}:
        alike = first.classes and all(item.classes == first.classes for item in items.data)
        flat = call("c", *items.tolist()) if alike else combine(items.tolist())
        return subsettable(flat.without("names"))
    cells = combine(items.tolist(), use_names=False)
    return cells.from_array(cells.data.reshape(len(items), -1), None, first.names)


def _every_combination(names: list[str], keys: list[Vector], first: Array) -> tuple[List, Array]:
    """All the combinations of the keys' values, and which group each is, or -1."""
    factors = [to_factor(key) for key in keys]
    values = []
    for key, factor in zip(keys, factors, strict=True):
        every = Integer(np.arange(len(levels_of(factor))) + 1)
        values.append(
            every.with_attrs(key.attrs) if is_factor(key) else take_rows(key, match(every, factor))
        )
    grid = grid_frame(names, values)
    found = np.full(row_count(grid), -1)
    found[cell_codes(factors)[first]] = np.arange(len(first))
    return grid, found


def _aggregate(
    x: List, by: List, fun: Invocable, dots: LazyDots, simplify: bool, drop: bool, context: Context
) -> List:
    rows = row_count(x)
    if rows == 0:
        raise RError("no rows to aggregate")
    names = [name or f"Group.{i}" for i, (name, _) in enumerate(by.items(), start=1)]
    keys = [categorical(key).without("names", "dim", "dimnames") for key in by.tolist()]
    for name, key in zip(names, keys, strict=True):
        if len(key) != rows:
            hint = f"The data has {rows} rows, and {name} has {len(key)}."
            raise RError("arguments must have same length", hint=hint)
    groups = sorted_groups(keys, rows)
    first = np.array([where[0] for where in groups], np.int64)
    labels = [take_rows(key, first) for key in keys]
    columns = [
        _as_column(call_each(fun, (take_rows(c, at) for at in groups), dots, context.env), simplify)
        for c in columns_of(x)
    ]
    if not drop and keys:
        grid, found = _every_combination(names, keys, first)
        labels, columns = columns_of(grid), [take_rows(column, found) for column in columns]
    pairs = zip([*names, *(x.names or [])], [*labels, *columns], strict=True)
    return class_last(make_frame(pairs))


_ARGUMENTS = "(x, by, FUN, ..., simplify = TRUE, drop = TRUE)"


@builtin(f"aggregate{_ARGUMENTS}", generic=True)
@builtin(f"aggregate.data.frame{_ARGUMENTS}")
def aggregate(
    x: Value,
    by: Value,
    fun: Invocable,
    dots: LazyDots,
    simplify: bool,
    drop: bool,
    context: Context,
) -> Value:
    """A statistic for each group: `aggregate(sales ~ region, data = d, FUN = mean)`."""
    if by.inherits("formula"):
        return call("aggregate.formula", by, x, fun, dots, simplify=simplify, drop=drop)
    if not isinstance(by, List):
        raise RError("'by' must be a list", hint="Wrap the groups in list(): by = list(d$region).")
    return _aggregate(to_frame(x), by, fun, dots, simplify, drop, context)


def _with_every_response(formula: Call, data: Value | None) -> Call:
    """`. ~ g` stands for all the other columns, bound into a matrix."""
    left, right = formula.args
    if not (isinstance(left, Symbol) and left.name == "." and isinstance(data, List)):
        return formula
    used = {node.name for node in walk(right) if isinstance(node, Symbol)}
    others = [Symbol(name) for name in data.names or [] if name not in used]
    return formula.with_args([Call("cbind", others), right])


@builtin(
    "aggregate.formula(x, data, FUN, ..., subset, na.action = na.omit,"
    " simplify = TRUE, drop = TRUE)"
)
def aggregate_formula(
    x: Call | None,
    data: Value | None,
    fun: Invocable,
    dots: LazyDots,
    subset: Promise | None,
    na_action: Value | None,
    simplify: bool,
    drop: bool,
    context: Context,
) -> List:
    """A statistic of the left side for each combination of the right side's variables."""
    if x is None:
        hint = "Leave out formula =, and write the formula first."
        raise RError("argument 'x' is  missing -- it has been renamed from 'formula'", hint=hint)
    if len(x.args) != 2:
        raise RError("argument 'x' must have both left and right hand sides")
    if data and "dim" in data.attrs:
        data = to_frame(data)
    frame = model_frame(
        _with_every_response(x, data),
        data,
        subset=subset,
        na_action=na_action or "na.pass",
        drop_unused=False,
    )
    (name, response), *keys = frame.columns.items()
    if response.is_matrix:
        responses = to_frame(response.with_dimnames(None, response.axis_labels(1)))
    else:
        responses = make_frame({name: response})
    return _aggregate(responses, List.named(dict(keys)), fun, dots, simplify, drop, context)
