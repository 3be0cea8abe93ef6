"""One function on many columns: `across` and its kin."""

from __future__ import annotations

from functools import reduce

from rlike.plugin.api import (
    NULL,
    Context,
    Dots,
    Environment,
    LazyDots,
    List,
    Logical,
    Promise,
    Value,
    Vector,
    builtin,
    call,
)
from rlike_tidyverse.frames import Columns, Frame
from rlike_tidyverse.masking import current_mask
from rlike_tidyverse.quoting import (
    as_mapper,
    interpolated,
    quoted,
)
from rlike_tidyverse.selecting import chosen, select
from rlike_tidyverse.vectors import as_vector, common_size, concatenate, recycled


def _name(template: str, column: str, function: str, env: Environment) -> str:
    if template == "{.col}":
        return column
    known = List.named({".col": column, "col": column, ".fn": function, "fn": function})
    return str(interpolated(template, Environment.from_list(known, env)).data[0])


def _across(
    cols: Promise, fns: Value | None, dots: Dots, template: str | None, env: Environment
) -> Columns:
    mask = current_mask("across")
    selection = select(mask.free_columns, [quoted(cols)])
    functions = fns.items() if isinstance(fns, List) else [("", fns or NULL)]
    template = template or ("{.col}_{.fn}" if isinstance(fns, List) else "{.col}")
    mappers = [(name, None if f is NULL else as_mapper(f)) for name, f in functions]
    made: Columns = {}
    for column, shown in selection.items():
        mask.current_column, part = column, mask.part(column)
        for number, (label, mapper) in enumerate(mappers, start=1):
            name = _name(template, shown, label or str(number), env)
            made[name] = as_vector(call(mapper, part, dots) if mapper else part, name)
    mask.current_column = None
    size = common_size(list(made.values()))
    return {name: recycled(x, size, name) for name, x in made.items()}


@builtin("across(.cols = everything(), .fns, ..., .names = NULL)")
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
