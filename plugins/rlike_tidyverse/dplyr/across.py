"""One function on many columns: `across` and its kin."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from rlike.plugin.api import (
    NULL,
    Builtin,
    Call,
    Context,
    Dots,
    Environment,
    Function,
    LazyDots,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_list,
    builtin,
    call,
    name_of,
)
from rlike_tidyverse.frames import Columns, Frame
from rlike_tidyverse.masking import DataMask, current_mask
from rlike_tidyverse.quoting import (
    Quoted,
    as_mapper,
    interpolated,
    quoted,
    variables_in,
)
from rlike_tidyverse.selecting import chosen, select
from rlike_tidyverse.vectors import as_vector, common_size, concatenate, recycled

_FORMALS = "(.cols = everything(), .fns, ..., .names = NULL, .unpack = FALSE)"


class _Step(NamedTuple):
    """One of the columns that `across` makes."""

    name: str
    source: str
    function: Function | None


def _steps(cols: Promise, fns: Value | None, template: str | None, env: Environment) -> list[_Step]:
    selection = select(current_mask("across").free_columns, [quoted(cols)])
    functions = fns.items() if isinstance(fns, List) else [("", fns or NULL)]
    template = template or ("{.col}_{.fn}" if isinstance(fns, List) else "{.col}")
    mappers = [(name, None if f is NULL else as_mapper(f)) for name, f in functions]
    return [
        _Step(_name(template, shown, label or str(number), env), column, mapper)
        for column, shown in selection.items()
        for number, (label, mapper) in enumerate(mappers, start=1)
    ]


def _name(template: str, column: str, function: str, env: Environment) -> str:
    if template == "{.col}":
        return column
    known = List.named({".col": column, "col": column, ".fn": function, "fn": function})
    names = interpolated(template, Environment.from_list(known, env))
    if len(names) != 1:
        raise RError(f"`.names` must give one name for each column, not {len(names)}.")
    return str(names.data[0])


def _across(
    cols: Promise, fns: Value | None, dots: Dots, template: str | None, env: Environment
) -> Columns:
    mask = current_mask("across")
    made: Columns = {}
    for name, source, function in _steps(cols, fns, template, env):
        mask.current_column, part = source, mask.part(source)
        made[name] = as_vector(call(function, part, dots) if function else part, name)
    mask.current_column = None
    size = common_size(list(made.values()))
    return {name: recycled(x, size, name) for name, x in made.items()}


def _as_calls(
    cols: Promise, fns: Value | None, dots: LazyDots, names: str | None, context: Context
) -> List:
    extra = [promise.expr for promise in dots.promises]
    calls = {
        name: Call(function or "(", [Symbol(source), *extra], [None, *dots.names])
        for name, source, function in _steps(cols, fns, names, context.env)
    }
    return List.named(calls)


_AS_CALLS = Builtin(f"across{_FORMALS}", _as_calls)


def expanded(code: Quoted, mask: DataMask) -> Iterator[Quoted]:
    """The code itself, or for `across` a call for each column, so that it selects only once."""
    expr = code.expr
    is_across = isinstance(expr, Call) and expr.name == "across" and not code.name
    if not isinstance(expr, Call) or not is_across or "..." in variables_in(expr):
        yield code
        return
    calls = mask.once(code._replace(expr=Call(_AS_CALLS, expr.args, expr.names, expr.span)))
    for name, step in as_list(calls).items():
        mask.current_column = name_of(as_list(step).item(1))
        yield Quoted(step, code.env, name)
    mask.current_column = None


@builtin(f"across{_FORMALS}")
def across(
    cols: Promise, fns: Value | None, dots: Dots, names: str | None, context: Context
) -> List:
    """Inside mutate or summarise, apply a function, or a named list of them, to many columns.

    Example:
        iris %>% group_by(Species) %>% summarise(across(where(is.numeric), mean))
    """
    made = _across(cols, fns, dots, names, context.env)
    return Frame.new(made, None if made else 1).value()


def _picked(helper: str, dots: LazyDots) -> Columns:
    mask = current_mask(helper)
    names = chosen(mask.free_columns, dots) if dots.promises else mask.free_columns
    return {name: as_vector(mask.part(name), name) for name in names}


@builtin("pick(...)", "cur_data(...)")
def pick(dots: LazyDots) -> List:
    """Inside a verb, some of the current group's columns as a table.

    Example:
        mutate(head(women), total = rowSums(pick(height, weight)), columns = ncol(cur_data()))
        filter(women, if_any(everything(), ~ .x > 150), if_all(everything(), ~ .x > 70))
    """
    return Frame.new(_picked("pick", dots)).value()


@builtin("c_across(...)")
def c_across(dots: LazyDots) -> Vector:
    """After rowwise, one row's values from several columns as a vector."""
    columns = _picked("c_across", dots)
    return concatenate(list(columns.values()), list(columns)) if columns else NULL


def _declare_test(name: str, operator: str, doc: str) -> None:
    @builtin(f"{name}(.cols = everything(), .fns, ...)", doc=doc)
    def test(cols: Promise, fns: Value | None, dots: Dots, context: Context) -> Value:
        start: Value = Logical([operator == "&"])
        flags = _across(cols, fns, dots, None, context.env).values()
        return reduce(lambda x, y: call(operator, x, y), flags, start)


_declare_test("if_any", "|", "Inside filter, whether any of some columns passes a test.")
_declare_test("if_all", "&", "Inside filter, whether all of some columns pass a test.")
