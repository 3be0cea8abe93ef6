"""knitr's settings, which are kept among R's options for the report to read."""

from __future__ import annotations

from rlike.runtime import constant, current, evaluate
from rlike.syntax import parse_expression
from rlike.values import NULL, Value, as_list

CHUNK_OPTIONS, KNIT_OPTIONS = "knitr.opts_chunk", "knitr.opts_knit"

_STORE = """local({{
    store <- function(values) invisible(options({option} = values))
    get <- function(name) if (missing(name)) getOption("{option}") else get()[[name]]
    set <- function(...) {{
        given <- if (is.null(names(list(...)))) c(...) else list(...)
        store(modifyList(as.list(get()), as.list(given)))
    }}
    list(get = get, set = set, restore = function() store(NULL))
}}, new.env())"""


def _store(option: str) -> Value:
    return evaluate(parse_expression(_STORE.format(option=option)), current().base)


@constant("opts_chunk")
def opts_chunk() -> Value:
    """The options of every later chunk, in an R Markdown file.

    Example:
        opts_chunk$set(echo = FALSE, fig.width = 6)
    """
    return _store(CHUNK_OPTIONS)


@constant("opts_knit")
def opts_knit() -> Value:
    """knitr's own options. `root.dir` is the working folder of every later chunk.

    Example:
        opts_knit$set(root.dir = getwd())
    """
    return _store(KNIT_OPTIONS)


def settings(option: str) -> dict[str, Value]:
    return dict(as_list(current().options.get(option, NULL)).items())
