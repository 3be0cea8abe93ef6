"""Capturing columns from text, comparing spellings, and escaping for the web."""

from __future__ import annotations

import numpy as np

from rlike.runtime import builtin, call
from rlike.values import (
    NA_REAL,
    Character,
    Double,
    List,
    RError,
    Value,
    as_character,
    as_list,
    class_of,
)

_MATCHING = "max.distance = 0.1, costs = NULL, ignore.case = FALSE"


@builtin("strcapture(pattern, x, proto, perl = FALSE, useBytes = FALSE)")
def strcapture(pattern: str, x: Character, proto: List, perl: bool) -> Value:
    """A data frame with a column for each bracketed group, named and typed as in proto."""
    found = as_list(call("regmatches", x, call("regexec", pattern, x, perl=perl)))
    rows = [as_character(row).tolist()[1:] or [None] * len(proto) for row in found.data]
    if any(len(row) != len(proto) for row in rows):
        raise RError("The number of captures in 'pattern' != 'length(proto)'")
    columns = [
        call(f"as.{class_of(example)[0]}", Character.of(row[j] for row in rows))
        for j, example in enumerate(proto.data)
    ]
    return call("as.data.frame", List(columns).with_names(proto.names))


def _edit_distance(a: str, b: str, partial: bool) -> int:
    """Levenshtein's distance from `a` to `b`, or with `partial` to the nearest part of `b`."""
    row = [0] * (len(b) + 1) if partial else list(range(len(b) + 1))
    for done, letter in enumerate(a, start=1):
        above, row = row, [done]
        for j, other in enumerate(b):
            row.append(min(above[j] + (letter != other), above[j + 1] + 1, row[j] + 1))
    return min(row) if partial else row[-1]


@builtin(
    "adist(x, y = NULL, costs = NULL, counts = FALSE, fixed = TRUE, partial = FALSE,"
    " ignore.case = FALSE, useBytes = FALSE)"
)
def adist(x: Character, y: Character | None, partial: bool, ignore_case: bool) -> Double:
    """How many letters must be added, dropped or changed to turn each of x into each of y."""
    y = x if y is None else y
    left, right = ([t and t.lower() if ignore_case else t for t in v.tolist()] for v in (x, y))
    cells = [
        NA_REAL if a is None or b is None else _edit_distance(a, b, partial)
        for a in left
        for b in right
    ]
    return Double.from_array(np.reshape(cells, (len(x), len(y))), x.names, y.names)


@builtin(f"agrepl(pattern, x, {_MATCHING}, fixed = TRUE, useBytes = FALSE)", package="base")
def agrepl(pattern: str, x: Character, max_distance: float, ignore_case: bool) -> Value:
    """Whether each string holds the pattern, allowing for misspellings."""
    allowed = np.ceil(max_distance * len(pattern)) if max_distance < 1 else max_distance
    return call("<=", adist(Character([pattern]), x, True, ignore_case).bare(), float(allowed))


@builtin(
    f"agrep(pattern, x, {_MATCHING}, value = FALSE, fixed = TRUE, useBytes = FALSE)", package="base"
)
def agrep(pattern: str, x: Character, max_distance: float, ignore_case: bool, value: bool) -> Value:
    """Which strings hold the pattern, allowing for misspellings."""
    places = call("which", agrepl(pattern, x, max_distance, ignore_case))
    return call("[", x.bare(), places) if value else places


@builtin("URLencode(URL, reserved = FALSE, repeated = FALSE)")
def url_encode(url: list[str], reserved: bool, repeated: bool) -> Character:
    """Text with its spaces and other special characters written as in a web address."""
    from urllib.parse import quote, unquote

    safe = "" if reserved else "!$&'()*+,;=:/?@#[]"
    return Character([quote(x, safe) if repeated or unquote(x) == x else x for x in url])


@builtin("URLdecode(URL)")
def url_decode(url: list[str]) -> Character:
    """The text that a web address spells."""
    from urllib.parse import unquote

    return Character([unquote(text) for text in url])
