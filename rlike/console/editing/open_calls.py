"""The calls that are still open where the cursor is, read from unfinished code."""

from __future__ import annotations

from rlike.runtime import current
from rlike.syntax.tokens import tokenize
from rlike.values import Environment, Function, Value, class_of

_PIPES = ("%>%", "|>")


class OpenCall:
    def __init__(self, name: str, *, piped: bool = False) -> None:
        self.name = name
        """Of the function, or else the bracket."""
        self.arguments: list[list[str]] = [["."], []] if piped else [[]]
        """The words of each argument so far. The cursor is in the last."""

    @property
    def names(self) -> list[str | None]:
        return [words[0] if words[1:2] == ["="] else None for words in self.arguments]

    def function(self, env: Environment) -> Function | None:
        """The function, or if the first argument is a variable, the method that would run."""
        first = self.arguments[0]
        subject = env.lookup(first[0]) if len(first) == 1 and len(self.arguments) > 1 else None
        classes = [*(class_of(subject) if subject else []), "default"]
        catalogue = current().catalogue
        found = env.lookup(self.name)
        candidates: list[Value | None] = [found]
        if getattr(found, "generic", False):
            candidates[:0] = [catalogue.method(f"{self.name}.{name}") for name in classes]
        if not isinstance(found, Function):
            candidates += [catalogue.export(x, self.name) for x in catalogue.owners(self.name)]
        return next((each for each in candidates if isinstance(each, Function)), None)

    def current_formal(self, formals: list[str]) -> str | None:
        """The argument that the cursor is in."""
        *earlier, own = self.names
        if own is not None:
            return own
        free = [formal for formal in formals if formal not in earlier]
        place = earlier.count(None)
        if "..." in free[:place]:
            return "..."
        return free[place] if place < len(free) else None


def words_of(code: str) -> list[str]:
    return [code[start:end] for _, start, end in tokenize(code) if code[start:end].strip()]


def open_calls(code: str) -> list[OpenCall]:
    """The innermost comes last."""
    calls: list[OpenCall] = []
    words = ["", "", *words_of(code)]
    for before, previous, word in zip(words, words[1:], words[2:], strict=False):
        if word in (")", "]", "}"):
            del calls[-1:]
        elif word == "," and calls:
            calls[-1].arguments.append([])
        elif calls:
            calls[-1].arguments[-1].append(word)
        if word == "(":
            calls.append(OpenCall(previous or word, piped=before in _PIPES))
        elif word in ("[", "[[", "{"):
            calls += [OpenCall(bracket) for bracket in word]
    return calls
