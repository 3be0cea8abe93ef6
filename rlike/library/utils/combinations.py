"""Every way of choosing some elements."""

from __future__ import annotations

import math
from itertools import chain, combinations

import numpy as np

from rlike.library.base.elements import pick
from rlike.library.base.mapping import call_each, results_list
from rlike.runtime import Context, LazyDots, builtin, call
from rlike.runtime.closures import Invocable
from rlike.values import Double, Integer, RError, Value, Vector, is_frame
from rlike.values.memory import require_memory
from rlike.values.vectors import MAX_INTEGER


def _is_count(x: Vector) -> bool:
    is_number = isinstance(x, Integer | Double) and not x.classes and len(x) == 1
    return bool(is_number and x.data[0] > 0 and x.data[0] % 1 == 0)


@builtin("combn(x, m, FUN = NULL, simplify = TRUE, ...)")
def combn(
    x: Vector, m: int, fun: Invocable | None, simplify: bool, dots: LazyDots, context: Context
) -> Value:
    """All the ways to choose m elements, one to a column. A single number n means 1:n."""
    if _is_count(x):
        require_memory(x.data[0])
        x = Integer(np.arange(1, x.data[0] + 1))
    if not 0 <= m <= len(x):
        raise RError("m < 0" if m < 0 else "n < m")
    count = math.comb(len(x), m)
    if count * m > MAX_INTEGER:
        raise RError(f"there are {count:,} combinations, which is too many to list")
    require_memory(count * m)
    where = np.fromiter(chain.from_iterable(combinations(range(len(x)), m)), np.int64, count * m)
    if fun is None and simplify:
        cells = pick(x, where).without("names")
        return (cells.without("class") if is_frame(x) else cells).with_attr(
            "dim", Integer([m, count])
        )
    chosen = [pick(x, row) for row in where.reshape(count, m)]
    results = results_list(call_each(fun, chosen, dots, context.env) if fun else chosen)
    if not simplify:
        return results
    first = results.item(0)
    is_scalar = len(first) <= 1 and "dim" not in first.attrs
    shape = count if is_scalar else call("c", first.attr("dim") or len(first), count)
    return call("array", call("unlist", results, recursive=False), shape)
