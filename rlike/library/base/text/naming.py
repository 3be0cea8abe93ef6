"""Turning any text into names that are valid and distinct."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rlike.library.base.text.strings import as_text
from rlike.runtime import builtin, message
from rlike.values import Character, RError, Value
from rlike.values.deparse_text import RESERVED
from rlike.values.distinct import unique_names


def syntactic_names(names: Sequence[str | None], unique: bool = False) -> list[str]:
    """As `make.names`."""
    made = [_syntactic(name) for name in names]
    if not unique:
        return made
    # A name that was valid already has the first claim: c("a b", "a.b") gives "a.b.1", "a.b".
    order = sorted(range(len(made)), key=lambda i: made[i] != names[i])
    for position, name in zip(order, unique_names([made[i] for i in order]), strict=True):
        made[position] = name
    return made


def _syntactic(name: str | None) -> str:
    name = "NA" if name is None else name
    if not re.match(r"[^\W\d_]|\.(?!\d)", name):
        name = f"X{name}"
    name = re.sub(r"\W", ".", name)
    return f"{name}." if name in RESERVED else name


@builtin("make.names(names, unique = FALSE, allow_ = TRUE)")
def make_names(names: Value, unique: bool) -> Character:
    """Names that need no backticks: "ZIP Code" becomes "ZIP.Code", and "2nd" becomes "X2nd"."""
    return Character(syntactic_names(as_text(names).tolist(), unique))


@builtin('make.unique(names, sep = ".")')
def make_unique(names: Value, sep: str) -> Character:
    """Number the repeats, so that no two names are the same."""
    if not isinstance(names, Character):
        raise RError("'names' must be a character vector")
    spelled = np.array(names.spelled(), object)
    made = np.array(unique_names(spelled.tolist(), sep), object)
    return Character(np.where(made == spelled, names.data, made))


def numbered_repeats(names: list[str]) -> list[str]:
    """A blank or repeated name gains its position, as in `price...3`."""
    uses = Counter(names)
    return [x if x and uses[x] == 1 else f"{x}...{i}" for i, x in enumerate(names, 1)]


def repaired_names(names: list[str]) -> list[str]:
    """The tidyverse's unique names for columns, with its message about those that changed."""
    fixed = numbered_repeats(names)
    changes = [
        f"• `{old}` -> `{new}`\n" for old, new in zip(names, fixed, strict=True) if old != new
    ]
    if changes:
        message("New names:\n" + "".join(changes))
    return fixed
