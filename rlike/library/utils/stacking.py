"""Stacking several columns into one, beside a factor that says where each value came from."""

from __future__ import annotations

import numpy as np

from rlike.library.base.factors import in_given_order
from rlike.library.base.frames.verbs import selected_columns
from rlike.library.base.language.code import data_environment
from rlike.runtime import Context, builtin, call, evaluate
from rlike.values import (
    Call,
    Character,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_list,
    make_frame,
    warn,
)
from rlike.values.combining import combine
from rlike.values.factors import drop_unused_levels
from rlike.values.frames import take_rows


@builtin("stack(x, select, drop = FALSE, ...)", generic=True)
def stack(x: List, select: Promise | None, drop: bool, context: Context) -> List:
    """Put all the columns into one, `values`, with their names in another, `ind`."""
    if select is not None:
        x = as_list(call("[", x, selected_columns(select, x.names, context)))
    kept = [
        (name, v) for name, v in x.items() if isinstance(v, Vector) and set(v.attrs) <= {"names"}
    ]
    if not kept:
        raise RError(
            "no vector columns were selected"
            if x.classes
            else "at least one vector element is required"
        )
    if len(kept) < len(x):
        warn(f"non-vector {'columns' if x.classes else 'elements'} will be ignored")
    sources = np.repeat(np.arange(len(kept)), [len(values) for _, values in kept])
    ind = take_rows(in_given_order(Character([name for name, _ in kept])), sources)
    values = combine([values for _, values in kept], recursive=True, use_names=False)
    return make_frame({"values": values, "ind": drop_unused_levels(ind) if drop else ind})


@builtin("unstack(x, form, ...)", generic=True)
def unstack(x: List, form: Call | None, context: Context) -> Value:
    """Spread one column into a column for each group, as in `unstack(d, values ~ group)`."""
    sides = form.args if form else [Symbol(name) for name in x.names or []]
    if len(sides) != 2:
        raise RError("'form' must be a two-sided formula")
    scope = data_environment(x, context.env)
    groups = as_list(call("split", *(evaluate(side, scope) for side in sides)))
    groups = List([call("as.vector", part) for part in groups.tolist()], groups.attrs)
    lengths = set(map(len, groups.tolist()))
    if lengths == {1}:
        return call("data.frame", res=call("unlist", groups))
    return call("as.data.frame", groups) if len(lengths) == 1 else groups
