"""The line under the prompt that shows the arguments of the call being typed."""

from __future__ import annotations

from prompt_toolkit.formatted_text import StyleAndTextTuples

from rlike.console.editing.open_calls import open_calls
from rlike.values import MISSING, Environment
from rlike.values.deparse import deparse_line

_CURRENT = "bold underline"


def signature(code: str, env: Environment, width: int) -> StyleAndTextTuples:
    """The innermost function's arguments, with the one being typed marked and in view."""
    for call in reversed(open_calls(code)):
        if call.name == "{":
            break
        if call.name[0].isalpha() and (function := call.function(env)) and len(function.formals):
            shown = {
                name: name if default is MISSING else f"{name} = {deparse_line(default)}"
                for name, default in function.formals.items()
            }
            return _line(call.name, shown, call.current_formal(list(shown)), width)
    return []


def _line(name: str, shown: dict[str, str], marked: str | None, width: int) -> StyleAndTextTuples:
    pieces = [(_CURRENT if formal == marked else "", text) for formal, text in shown.items()]
    place = list(shown).index(marked) if marked in shown else 0
    room, first = width - len(name) - len("(…, )"), 0
    while first < place and sum(len(text) + 2 for _, text in pieces[first : place + 1]) > room:
        first += 1
    line: StyleAndTextTuples = [("", f"{name}({'…, ' * bool(first)}")]
    for piece in pieces[first:]:
        line += [piece, ("", ", ")]
    return [*line[:-1], ("", ")")]
