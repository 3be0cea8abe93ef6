"""A progress bar drawn in text."""

from __future__ import annotations

from rlike.runtime import Invisible, builtin, current, write
from rlike.values import Environment, List, RError, as_character, as_double, box, option

_WIDEST = 10_000


@builtin(
    'txtProgressBar(min = 0, max = 1, initial = 0, char = "=", width = NA, title, label,'
    ' style = 1, file = "")',
    ignore=["title", "label"],
)
def progress_bar(
    min_: float, max_: float, initial: float, char: str, width: float, style: int
) -> Environment:
    """Start a progress bar. Move it with setTxtProgressBar(), and end it with close()."""
    if not max_ > min_:
        raise RError("must have 'max' > 'min'")
    if not char:
        raise RError("'char' must have a non-zero width")
    if width != width:
        width = (option("width", 80) - (10 if style == 3 else 0)) // len(char)
    if not 0 <= width <= _WIDEST:
        raise RError("invalid 'width' argument")
    bar = Environment(current().base)
    settings = {"min": min_, "max": max_, "char": char, "width": width, "style": style}
    state = {"value": initial, "marks": 0, "percent": -1}
    for name, value in List.named(settings | state).items():
        bar.set(name, value)
    set_progress(bar, initial)
    return bar.with_class("txtProgressBar")


def _numbers(bar: Environment, *names: str) -> list[float]:
    return [as_double(bar.get(name) or box(None)).data.item() for name in names]


@builtin("getTxtProgressBar(pb)")
def get_progress(pb: Environment) -> float:
    """Where a progress bar stands."""
    if pb.get("marks") is None:
        raise RError("'pb' is not from class “txtProgressBar”")
    return _numbers(pb, "value")[0]


@builtin("setTxtProgressBar(pb, value, title = NULL, label = NULL)", ignore=["title", "label"])
def set_progress(pb: Environment, value: float) -> Invisible:
    """Move a progress bar."""
    before = get_progress(pb)
    low, high, width, style, *shown = _numbers(
        pb, "min", "max", "width", "style", "marks", "percent"
    )
    if not low <= value <= high:
        return Invisible(box(before))
    char, share = as_character(pb.get("char") or box("")).data[0], (value - low) / (high - low)
    marks, percent, room = round(width * share), round(100 * share), int(width) * len(char)
    if style == 3 and [marks, percent] != shown:
        write(f"\r  |{'':{room + 6}}\r  |{char * marks:{room}}| {percent:3}%")
    elif style != 3:
        write("\r" + char * marks if style == 2 else char * (marks - int(shown[0])))
    for name, number in {"value": value, "marks": marks, "percent": percent}.items():
        pb.set(name, box(number))
    return Invisible(box(before))


@builtin("close.txtProgressBar(con, ...)")
def close_progress(con: Environment) -> None:
    """End a progress bar's line."""
    write("\n")
