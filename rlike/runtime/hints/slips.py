"""Notes on slips that R lets pass in silence: a name that matches nothing, and so does nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache

from rlike.runtime.session import current, note
from rlike.values import Call, List, Value, closest, is_frame
from rlike.values.deparse import backquote, deparse_line

OFTEN_MISNAMED = frozenset(("newdata", "na.rm"))
"""Arguments whose misspellings are looked for even in a function that has a use for `...`."""
_PROBES = ("is.null(", "length(", "isTRUE(", "identical(")
_OPTIONS_OF_PREDICT = ("type", "interval", "level", "se.fit", "probability", "na.action")


def mention_absent_member(x: Value, name: str, call: Call) -> None:
    """`d$Age` is NULL when the column is `age`, and what fails is some later step."""
    if not isinstance(x, List) or name in (x.names or []) or current().frames:
        return
    span, owner = call.span, deparse_line(call.args[0])
    if span is None or "*tmp*" in owner:
        return
    before, after = span.source.text[: span.start], span.source.text[span.end :]
    if before.rstrip().endswith(_PROBES) or after.lstrip().startswith("%||%"):
        return
    part = "column" if is_frame(x) else "component"
    absent = f"{owner} has no {part} '{name}', so R gives NULL."
    if near := closest(name, filter(None, x.names or [])):
        note(f"{absent} Did you mean {owner}${backquote(near)}?", about=name)
    elif is_frame(x) and before.rstrip().endswith(("(", ",")):
        note(f"{absent} names({owner}) lists its columns.", about=name)


def mention_stray_arguments(
    call: Call, stray: Sequence[str | None], unfilled: Sequence[str], is_dropped: bool
) -> None:
    """An argument that fell into `...`, but was meant for one of the `unfilled` formals."""
    for name in stray:
        if name and name in call.names and (meant := _meant(name, tuple(unfilled), is_dropped)):
            function = deparse_line(call.function)
            if meant == "newdata":
                note(
                    f"{function}() ignores {name} =, so it has no new rows to predict."
                    " Put them in a table, and pass it as newdata =."
                )
            else:
                note(f"{function}() has no argument '{name}'. Did you mean {meant}?", about=name)


@cache
def _meant(name: str, formals: tuple[str, ...], is_dropped: bool) -> str | None:
    if "newdata" in formals and name not in _OPTIONS_OF_PREDICT:
        return closest(name, formals) or "newdata"
    if "na.rm" in formals and re.fullmatch(r"(?i)na[._]?rm|rm[._]?na|na[._]remove", name):
        return "na.rm"
    return closest(name, formals) if is_dropped else None
