"""Saying why a condition picked no rows, when it looks like a slip."""

from __future__ import annotations

from rlike.runtime import note
from rlike.values import Atomic, Call, Character, List, Value, unfactor
from rlike.values.deparse import deparse_line, quote_string
from rlike.values.language import is_call_to, name_of, walk


def mention_unmet(condition: Value, frame: List) -> None:
    """Look in a condition that no row meets for `x == NA`, or `x == "Male"` among "male"."""
    for test in walk(condition):
        if not (isinstance(test, Call) and is_call_to(test, "==", "!=") and len(test.args) == 2):
            continue
        left, right = test.args
        if not isinstance(right, Atomic) or len(right) != 1:
            continue
        label = deparse_line(left)
        if right.has_na():
            fix = f"{'!' * (test.name == '!=')}is.na({label})"
            note(f"A comparison with NA is never TRUE. Write {fix}.")
        elif isinstance(right, Character) and (near := _near_value(right.data[0], left, frame)):
            wanted = quote_string(right.data[0])
            note(f"{label} is never {wanted}. Did you mean {quote_string(near)}?")


def _near_value(wanted: str, code: Value, frame: List) -> str | None:
    name = code.args[1] if isinstance(code, Call) and code.name == "$" else code
    column = frame.get(name_of(name) or "")
    values = unfactor(column) if isinstance(column, Atomic) else None
    if not isinstance(values, Character):
        return None
    distinct = set(filter(None, values.tolist()))
    alike = (text for text in distinct if text.strip().casefold() == wanted.strip().casefold())
    return None if wanted in distinct else min(alike, default=None)
