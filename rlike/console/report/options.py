"""What a chunk's options and a header's `params` ask of the session that runs them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rlike.console.report.document import Chunk, Document
from rlike.interpreter import Interpreter
from rlike.library.knitr.settings import CHUNK_OPTIONS, KNIT_OPTIONS, settings
from rlike.runtime import call, note
from rlike.values import (
    NULL,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Unsupported,
    Value,
    as_character,
    as_list,
    box,
)

_REFUSED = ("child", "code", "file", "ref.label")
_RESULTS = ("markup", "asis", "hold", "hide")
_LARGEST_FIGURE = 40


class ChunkOptions(NamedTuple):
    """Named as in knitr. Its other options change only the look of a page, and are passed over."""

    eval: bool = True
    echo: bool = True
    include: bool = True
    message: bool = True
    warning: bool = True
    error: bool = False
    results: str = "markup"
    comment: str = ""
    shows_plots: bool = True
    figure_size: tuple[float, float] = (7.0, 5.0)
    caption: str = ""


def enter_chunk(chunk: Chunk, interpreter: Interpreter) -> ChunkOptions:
    """Move to the working folder that chunks run in, and work out this one's options."""
    with interpreter.active():
        try:
            if (folder := settings(KNIT_OPTIONS).get("root.dir")) is not None:
                call("setwd", folder)
            written = as_list(interpreter.evaluate(f"base::list({chunk.arguments})"))
            commented = {name: _from_yaml(value) for name, value in chunk.commented.items()}
            options = _options(settings(CHUNK_OPTIONS) | dict(written.items()) | commented)
        except RError as error:
            message = f"in the options of the chunk at line {chunk.line}: {error.message}"
            raise RError(message, hint=error.hint) from None
        if chunk.engine != "r" and options.eval:
            note(f"The {chunk.engine} chunk at line {chunk.line} was not run: rlike runs only R.")
            return options._replace(eval=False)
        return options


def define_params(document: Document, interpreter: Interpreter) -> None:
    if "params" in document.header:
        with interpreter.active():
            interpreter.session.globals.set("params", _from_yaml(document.header["params"]))


def _from_yaml(item: object) -> Value:
    if isinstance(item, dict):
        if "value" in item:  # a parameter with a label or choices
            return _from_yaml(item["value"])
        return List.named({str(name): _from_yaml(value) for name, value in item.items()})
    if isinstance(item, list):
        return call("unlist", List(list(map(_from_yaml, item))))
    return box(item if item is None or isinstance(item, int | float) else str(item))


def _options(given: Mapping[str, Value]) -> ChunkOptions:
    if refused := [name for name in _REFUSED if given.get(name, NULL) is not NULL]:
        raise Unsupported(f"rlike does not support the option '{refused[0]}'")
    usual = ChunkOptions()
    results = _text(given, "results").replace("FALSE", "hide").replace("TRUE", "") or usual.results
    if results not in _RESULTS:
        raise RError(f"'results' must be one of {', '.join(map(repr, _RESULTS))}")
    width = _inches(given, "fig.width", usual.figure_size[0])
    height = _inches(given, "fig.height", usual.figure_size[1])
    return ChunkOptions(
        eval=_flag(given, "eval", usual.eval),
        echo=_flag(given, "echo", usual.echo),
        include=_flag(given, "include", usual.include),
        message=_flag(given, "message", usual.message),
        warning=_flag(given, "warning", usual.warning),
        error=_flag(given, "error", usual.error),
        results=results,
        comment=_text(given, "comment"),
        shows_plots=_text(given, "fig.show") != "hide" and _text(given, "fig.keep") != "none",
        figure_size=(width, width * _inches(given, "fig.asp", height / width)),
        caption=_text(given, "fig.cap"),
    )


def _flag(given: Mapping[str, Value], name: str, default: bool) -> bool:
    value = given.get(name, box(default))
    if not isinstance(value, Logical) or len(value) != 1:
        raise RError(f"'{name}' must be TRUE or FALSE")
    return bool(value.data[0])


def _text(given: Mapping[str, Value], name: str) -> str:
    return next(filter(None, as_character(given.get(name, NULL)).tolist()), "")


def _inches(given: Mapping[str, Value], name: str, default: float) -> float:
    value = given.get(name, NULL)
    if value is NULL:
        return default
    if (
        isinstance(value, Double | Integer)
        and len(value) == 1
        and 0 < value.data[0] <= _LARGEST_FIGURE
    ):
        return float(value.data[0])
    raise RError(f"'{name}' must be a number from 0 to {_LARGEST_FIGURE}", hint="It is in inches.")
