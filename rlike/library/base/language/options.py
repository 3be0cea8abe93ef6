"""The session's settings, and leaving it."""

from __future__ import annotations

from rlike.runtime import Dots, Invisible, builtin, call, current
from rlike.runtime.signals import Quit
from rlike.values import NULL, Character, List, RError, Value, as_integer
from rlike.values.collation import collated

_RANGES = {"digits": (0, 22), "width": (10, 10000), "scipen": (-9, 9999), "warn": (-9999, 9999)}


@builtin("options(...)")
def options(dots: Dots) -> List | Invisible:
    """Change settings such as `digits` and `scipen`, and return what they were."""
    settings = current().options
    if not dots.values:
        return List.named({name: settings[name] for name in collated(settings)})
    asked: list[str] = []
    changes: list[tuple[str, Value]] = []
    for name, value in dots.items():
        if name is not None:
            changes.append((name, value))
        elif isinstance(value, List):
            changes += value.items()
        elif isinstance(value, Character):
            asked += value.tolist()
        elif value is not NULL:
            raise RError("invalid argument")
    before = List.named({name: settings.get(name) for name in [*asked, *dict(changes)]})
    for name, value in changes:
        if value is NULL and name not in _RANGES:
            settings.pop(name, None)
        else:
            settings[name] = _checked(name, value)
    return before if asked else Invisible(before)


def _checked(name: str, value: Value) -> Value:
    if name not in _RANGES:
        return value
    low, high = _RANGES[name]
    number = as_integer(value).bare()
    if name == "scipen" and len(number) == 1 and not number.has_na():
        return number.like(number.data.clip(low, high))
    if len(number) != 1 or not low <= number.data[0] <= high:
        raise RError(f"invalid '{name}' parameter, allowed {low}...{high}")
    return number


@builtin("getOption(x, default = NULL)")
def get_option(x: str, default: Value) -> Value:
    """The value of one setting."""
    return current().options.get(x, default)


@builtin("interactive()")
def interactive() -> bool:
    """Whether somebody is typing at the console."""
    return current().interactive


@builtin(
    'q(save = "default", status = 0, runLast = TRUE)',
    'quit(save = "default", status = 0, runLast = TRUE)',
    ignore=["runLast"],
)
def quit_(save: str, status: int) -> None:
    """Leave rlike."""
    if save == "yes":
        call("save.image")
    raise Quit(status)
