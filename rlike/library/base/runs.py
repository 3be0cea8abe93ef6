"""Runs of equal values."""

from __future__ import annotations

import numpy as np

from rlike.runtime import Invisible, builtin, call, captured_output, write_lines
from rlike.values import Atomic, Integer, List, RError, Value
from rlike.values.extraction import take


@builtin("rle(x)")
def run_lengths(x: Value) -> List:
    """The runs of equal values, and how long each is."""
    if not isinstance(x, Atomic) or not set(x.attrs) <= {"names"}:
        raise RError("'x' must be a vector of an atomic type")
    missing = x.is_na()
    changes = (x.data[1:] != x.data[:-1]) | missing[1:] | missing[:-1]
    ends = np.flatnonzero(np.append(changes, True)[: len(x)])
    names = x.names and [*(x.names[end + 1] for end in ends[:-1]), ""]
    lengths = Integer(np.diff(ends, prepend=-1)).with_names(names)
    return List.named({"lengths": lengths, "values": take(x, ends)}).with_class("rle")


@builtin("inverse.rle(x, ...)")
def expand_runs(x: List) -> Value:
    """Rebuild a vector from its runs."""
    lengths, values = x.get("lengths"), x.get("values")
    if lengths is None or values is None or len(lengths) != len(values):
        raise RError("invalid 'rle' structure")
    return call("rep", call("unname", values), lengths)


@builtin('print.rle(x, digits = getOption("digits"), prefix = "", ...)')
def print_runs(x: List, digits: int, prefix: str) -> Invisible:
    """Show the lengths and values of runs."""
    lines = ["Run Length Encoding"]
    for name, part in x.items():
        with captured_output() as output:
            call("str", part, digits_d=digits)
        lines += f"  {name:7}:{''.join(output)}".splitlines()
    write_lines([prefix + line for line in lines])
    return Invisible(x)
