"""reshape2's melt and dcast."""

from __future__ import annotations

from itertools import product

import numpy as np

from rlike.plugin.api import (
    AutomaticRowNames,
    Call,
    Character,
    Context,
    Dots,
    Function,
    Integer,
    List,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_factor,
    builtin,
    call,
    codes_of,
    current,
    is_frame,
    levels_of,
    make_factor,
    message,
    ordering,
    walk,
)
from rlike_tidyverse.exporting import exported_by
from rlike_tidyverse.frames import PLAIN, Columns, Frame, column_hint, last_name, unique_columns
from rlike_tidyverse.groups import Grouping
from rlike_tidyverse.quoting import lambda_of
from rlike_tidyverse.tidyr.pivoting import Cells, key_labels, piled, without_gaps
from rlike_tidyverse.tidyr.separating import converted
from rlike_tidyverse.vectors import is_number, take

R_PACKAGE = "reshape2"


def _plain(frame: Frame) -> Frame:
    return Frame.new(frame.columns, frame.size)._replace(classes=PLAIN)


def _named(frame: Frame, given: Vector, role: str) -> list[str]:
    found = given if isinstance(given, Character) else call("[", Character(frame.names), given)
    names = as_character(found).spelled()
    if absent := [name for name in names if name not in frame.columns]:
        raise RError(
            f"{role} variables not found in data: {', '.join(absent)}",
            hint=column_hint(absent[0], frame.columns),
        )
    return names


def _melted_array(x: Vector, names: list[str] | None, value_name: str) -> Frame:
    if x.dim is None:
        return Frame({value_name: x.bare()}, x.names_vector or AutomaticRowNames(len(x)), PLAIN)
    names = names or x.dimnames and x.dimnames.names or [""] * len(x.dim)
    columns: Columns = {}
    for axis, places in enumerate(np.unravel_index(np.arange(len(x)), x.dim, order="F")):
        texts = x.axis_labels(axis)
        labels = converted(texts) if texts else Integer(np.arange(1, x.dim[axis] + 1))
        key = make_factor(places, labels) if isinstance(labels, Character) else take(labels, places)
        columns[names[axis] or f"Var{axis + 1}"] = key
    return _plain(Frame.new({**columns, value_name: x.bare()}))


@exported_by(
    ("reshape2", "reshape"),
    'melt(data, id.vars, measure.vars, variable.name = "variable", na.rm = FALSE,'
    ' value.name = "value", varnames = NULL)',
)
def melt(
    data: Vector,
    id_vars: Vector | None,
    measure_vars: Vector | None,
    variable_name: str,
    na_rm: bool,
    value_name: str,
    varnames: list[str] | None,
    context: Context,
) -> List:
    """Stack a table's columns, all but `id.vars`; or give each cell of a matrix a row.

    Example:
        long <- melt(airquality, id.vars = c("Month", "Day"), na.rm = TRUE)
        reshape2::dcast(long, Month ~ variable, mean)
    """
    if is_frame(data):
        frame = _plain(Frame.of(data, "melt"))
        ids = id_vars and _named(frame, id_vars, "id")
        ids = [] if ids is None and context.supplied("id.vars") else ids
        measures = measure_vars and _named(frame, measure_vars, "measure")
        ids = _default_ids(frame, measures) if ids is None else ids
        measures = measures or [name for name in frame.columns if name not in ids]
        if not measures:
            return frame.value()
        long = piled(frame, ids, measures, variable_name, value_name)
    elif isinstance(data, List):
        raise Unsupported("rlike cannot melt a list.", hint="Use stack(), or bind_rows(.id = ).")
    else:
        long = _melted_array(data, varnames, value_name)
    return (without_gaps(long, value_name) if na_rm else long).value()


def _default_ids(frame: Frame, measures: list[str] | None) -> list[str]:
    if measures:
        return [name for name in frame.columns if name not in measures]
    ids = [name for name, x in frame.columns.items() if not is_number(x)]
    used = f"Using {', '.join(ids)} as id variables"
    message(f"{used if ids else 'No id variables; using all as measure variables'}\n")
    return ids


def _sides(formula: Call, frame: Frame, source: str) -> list[list[str]]:
    sides = [
        [x.name for x in walk(side, functions=False) if isinstance(x, Symbol) and x.name != "."]
        for side in formula.args
    ]
    rest = [name for name in frame.columns if name not in (*sides[0], *sides[-1], source)]
    return [[name for x in side for name in (rest if x == "..." else [x])] for side in sides]


def _with_margins(frame: Frame, sides: list[list[str]], margins: Vector) -> Frame:
    """The rows again for each total, with "(all)" for its variable and those after it."""
    variables = [name for side in sides for name in side]
    wanted = (
        margins.tolist()
        if isinstance(margins, Character)
        else variables * (margins.tolist() == [True])
    )
    tails = [[[], *(side[i:] for i, name in enumerate(side) if name in wanted)] for side in sides]
    totals = [{name for tail in choice for name in tail} for choice in product(*tails)]
    repeated = frame.take(np.tile(np.arange(frame.size), len(totals)))
    columns = dict(repeated.columns)
    for name in set().union(*totals):
        factor = as_factor(repeated.column(name))
        levels = levels_of(factor)
        is_total = np.repeat([name in total for total in totals], frame.size)
        columns[name] = make_factor(
            np.where(is_total, len(levels), codes_of(factor)), [*levels, "(all)"]
        )
    return repeated.with_columns(columns)


def _cast(
    data: Value,
    formula: Call,
    function: Value | None,
    fill: Value | None,
    source: str | None,
    margins: Vector | None,
) -> tuple[Grouping, list[str], list[Vector]]:
    frame = Frame.of(data, "dcast")
    if source is None and "value" in frame.columns:
        source = "value"
    elif source is None:
        source = last_name(frame)
        message(f"Using {source} as value column: use value.var to override.\n")
    sides = _sides(formula, frame, source)
    if margins is not None:
        frame = _with_margins(frame, sides, margins)
    values = frame.column(source)
    down, across = (Grouping.by(frame, x, ordering) for x in sides)
    cells = Cells(down, across)
    if function is None and cells.has_repeats:
        message("Aggregation function missing: defaulting to length\n")
        function = Character(["length"])
    if function is not None and fill is None and (cells.source < 0).any():
        fill = call(
            function if isinstance(function, Function) else "length", take(values, np.arange(0))
        )
    return down, key_labels(across.keys, "_") or ["."], cells.columns(values, fill, function)


def _with_arguments(function: Function | None, dots: Dots) -> Function | None:
    if function is None or not dots.values:
        return function
    body = Call(function, [Symbol(".x"), *dots.values], [None, *dots.names])
    return lambda_of(body, current().globals)


_CASTING = (
    "(data, formula, fun.aggregate = NULL, ..., margins = NULL, subset = NULL, fill = NULL,"
    " drop = TRUE, value.var = NULL)"
)


@builtin(f"cast{_CASTING}", package="reshape")
@builtin(f"dcast{_CASTING}")
def dcast(
    data: Value,
    formula: Call,
    fun_aggregate: Function | None,
    dots: Dots,
    margins: Vector | None,
    fill: Value | None,
    value_var: str | None,
) -> List:
    """Spread a long table out, as rows ~ columns. `fun.aggregate` sums up each cell's values.

    margins = TRUE adds totals.
    """
    function = _with_arguments(fun_aggregate, dots)
    down, names, columns = _cast(data, formula, function, fill, value_var, margins)
    keys = down.keys or {".": Character(["."])}
    wide = unique_columns([*keys.items(), *zip(names, columns, strict=True)])
    return _plain(Frame.new(wide)).value()


@builtin(f"acast{_CASTING}")
def acast(
    data: Value,
    formula: Call,
    fun_aggregate: Function | None,
    dots: Dots,
    margins: Vector | None,
    fill: Value | None,
    value_var: str | None,
) -> Vector:
    """As dcast, giving a matrix.

    Example:
        acast(mtcars, cyl ~ am, mean, value.var = "mpg")
        reshape::cast(mtcars, cyl ~ am, mean, value.var = "mpg")
    """
    function = _with_arguments(fun_aggregate, dots)
    down, names, columns = _cast(data, formula, function, fill, value_var, margins)
    if not columns:
        raise RError("The table has no rows to cast.")
    block = np.column_stack([column.data for column in columns])
    return columns[0].kind.from_array(block, key_labels(down.keys, "_") or ["."], names)
