"""Data frames with a row for every combination of some values."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rlike.library.base.factors import categorical, in_given_order
from rlike.library.base.predicates import is_numeric
from rlike.runtime import Dots, builtin, call
from rlike.values import Character, Integer, List, Vector, make_frame
from rlike.values.frames import take_rows
from rlike.values.memory import require_memory


def grid_frame(names: Sequence[str], variables: Sequence[Vector]) -> List:
    """Every combination of the values, the first variable changing fastest."""
    shape = [len(values) for values in variables]
    require_memory(math.prod(shape) * len(shape))
    places = np.indices(shape).reshape(len(shape), math.prod(shape), order="F")
    return make_frame(zip(names, map(take_rows, variables, places), strict=True))


@builtin("expand.grid(..., KEEP.OUT.ATTRS = TRUE, stringsAsFactors = TRUE)")
def expand_grid(dots: Dots, keep_out_attrs: bool, strings_as_factors: bool) -> List:
    """A data frame with a row for every combination of the values."""
    given = dots.to_list()
    if len(given) == 1 and isinstance(dots.values[0], List):
        given = dots.values[0]
    names = [name or f"Var{j}" for j, (name, _) in enumerate(given.items(), start=1)]
    vectors = [categorical(value).without("dim", "dimnames") for value in given.tolist()]
    columns = [
        in_given_order(x) if strings_as_factors and isinstance(x, Character) else x for x in vectors
    ]
    frame = grid_frame(names, columns)
    if not keep_out_attrs or not names:
        return frame
    texts = [call("format", x) if is_numeric(x) else x for x in vectors]
    labels = [call("paste0", f"{name}=", own) for name, own in zip(names, texts, strict=True)]
    shape = Integer([len(x) for x in vectors]).with_names(given.names)
    layout = List.named({"dim": shape, "dimnames": List(labels).with_names(names)})
    return frame.with_attrs({**frame.keeping("names"), "out.attrs": layout, **frame.attrs})
