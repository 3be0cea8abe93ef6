"""Capturing columns from text, comparing spellings, and escaping for the web."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from rlike.runtime import builtin, call
from rlike.values import (
    NA_REAL,
    Array,
    Character,
    Double,
    List,
    RError,
    Value,
    as_character,
    as_list,
    class_of,
)
from rlike.values.memory import require_memory

_BATCH = 500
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


def _by_length(texts: list[str | None]) -> Iterator[tuple[list[int], Array]]:
    """Batches of equally long texts: their positions, and their code points with a column each."""
    alike: dict[int, dict[int, str]] = defaultdict(dict)
    for position, text in enumerate(texts):
        if text is not None:
            alike[len(text)][position] = text
    for length, found in alike.items():
        places, joined = list(found), "".join(found.values()).encode("utf-32-le", "surrogatepass")
        letters = np.frombuffer(joined, np.uint32).reshape(len(places), length).T
        for start in range(0, len(places), _BATCH):
            yield places[start : start + _BATCH], letters[:, start : start + _BATCH].copy()


def _edit_distances(a: Array, b: Array, partial: bool) -> Array:
    """Levenshtein's distance from each of `a` to each of `b`, or to the nearest part of it."""
    steps = np.arange(len(b) + 1, dtype=np.int32).reshape(-1, 1, 1)
    row = np.tile(0 * steps if partial else steps, (1, a.shape[1], b.shape[1]))
    for letters in a:
        changed = row[:-1] + (letters[:, None] != b[:, None, :])
        row += 1  # the letter is dropped
        np.minimum(row[1:], changed, out=row[1:])
        row = np.minimum.accumulate(row - steps) + steps  # or some are added after it
    return np.asarray(row.min(axis=0) if partial else row[-1])


@builtin(
    "adist(x, y = NULL, costs = NULL, counts = FALSE, fixed = TRUE, partial = FALSE,"
    " ignore.case = FALSE, useBytes = FALSE)"
)
def adist(x: Character, y: Character | None, partial: bool, ignore_case: bool) -> Double:
    """How many letters must be added, dropped or changed to turn each of x into each of y."""
    y = x if y is None else y
    left, right = ([t and t.lower() if ignore_case else t for t in v.tolist()] for v in (x, y))
    require_memory(len(x) * len(y))
    cells = np.full((len(x), len(y)), NA_REAL)
    for (rows, a), (columns, b) in product(_by_length(left), _by_length(right)):
        cells[np.ix_(rows, columns)] = _edit_distances(a, b, partial)
    return Double.from_array(cells, x.names, y.names)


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
