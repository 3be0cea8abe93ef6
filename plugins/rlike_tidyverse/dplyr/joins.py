"""Putting tables together by their keys."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    Character,
    Integer,
    LazyDots,
    List,
    RError,
    Unsupported,
    Value,
    as_character,
    backquote,
    builtin,
    key_codes,
    message,
    name_of,
    ordering,
    require_memory,
    warn,
)
from rlike_tidyverse.frames import Columns, Frame, column_hint
from rlike_tidyverse.quoting import quoted_dots
from rlike_tidyverse.vectors import (
    are_compatible,
    overlaid,
    take,
    type_label,
)

Keys = list[tuple[str, str]]
Relationship = Literal["one-to-one", "one-to-many", "many-to-one", "many-to-many"]
NaMatches = Literal["na", "never"]


@builtin("join_by(...)")
def join_by(dots: LazyDots) -> Character:
    """Say which columns a join matches: join_by(id), or join_by(id == customer).

    Example:
        orders <- tibble(customer = c(1, 3), amount = c(25, 40))
        people <- tibble(id = 1:2, name = c("Ana", "Bo"))
        key <- join_by(customer == id)
        inner_join(orders, people, key)
        right_join(orders, people, key)
        full_join(orders, people, key)
        semi_join(orders, people, key)
        anti_join(orders, people, key)
        cross_join(orders, people)
    """
    pairs = []
    for code in quoted_dots(dots):
        if code.name:
            raise RError("Can't name join expressions.\nℹ Did you use `=` instead of `==`?")
        expr = code.expr
        sides = expr.args if isinstance(expr, Call) and expr.name == "==" else (expr, expr)
        names = [name_of(x.args[1] if isinstance(x, Call) and x.name == "$" else x) for x in sides]
        if None in names:
            raise Unsupported(
                f"rlike joins only on equal keys, and cannot use `{code.label}`.",
                hint="Join on the equal keys, or use cross_join(), and then filter().",
            )
        pairs.append(names)
    return Character.of((right for _, right in pairs), [left for left, _ in pairs])


def _keys(x: Frame, y: Frame, by: Value | None) -> Keys:
    if by is None:
        common = [name for name in x.columns if name in y.columns]
        if not common:
            raise RError(
                "`by` must be supplied when `x` and `y` have no common variables.\n"
                "ℹ Use `cross_join()` to perform a cross-join."
            )
        message(f"Joining with `by = join_by({', '.join(map(backquote, common))})`\n")
        by = Character(common)
    given = as_character(by)
    pairs = zip(given.names or given.tolist(), given.tolist(), strict=True)
    keys = [(left or right, right) for left, right in pairs]
    for left, right in keys:
        for side, frame, name in (("x", x, left), ("y", y, right)):
            if name not in frame.columns:
                raise RError(
                    f"Join columns in `{side}` must be present in the data.\n"
                    f"✖ Problem with `{name}`.",
                    hint=column_hint(name, frame.columns),
                )
        if not are_compatible(a := x.columns[left], b := y.columns[right]):
            raise RError(
                f"Can't join `x${left}` with `y${right}` due to incompatible types.\n"
                f"ℹ `x${left}` is a <{type_label(a)}>.\nℹ `y${right}` is a <{type_label(b)}>.",
                hint="Give them one type first, with as.numeric() or as.character().",
            )
    return keys


def _codes(x: Frame, y: Frame, keys: Keys, na_matches: NaMatches) -> tuple[Array, Array]:
    """Rows that match share a code, which is below the number of rows in both tables."""
    if not keys:
        return np.zeros(x.size, np.int64), np.zeros(y.size, np.int64)
    left = [x.columns[name] for name, _ in keys]
    codes, others = key_codes(left, [y.columns[name] for _, name in keys])
    if na_matches == "never":
        missing = np.logical_or.reduce([key.is_na() for key in left])
        codes = np.where(missing, x.size + y.size, codes)
    return codes, others


def _pairs(left: Array, right: Array, keep_left: bool, multiple: str) -> tuple[Array, Array]:
    """Each left row with its partners in turn, or with -1 if it has none and is to be kept."""
    counts = np.bincount(right, minlength=left.max(initial=0) + 1)
    by_code = np.append(ordering([Integer(right)]), -1)
    partners = counts[left]
    first = np.where(partners > 0, (np.cumsum(counts) - counts)[left], len(right))
    if multiple != "all":
        first += np.maximum(partners - 1, 0) * (multiple == "last")
        partners = np.minimum(partners, 1)
    copies = np.maximum(partners, keep_left)
    require_memory(2 * int(copies.sum()))
    rows = np.repeat(np.arange(len(left)), copies)
    if counts.max() <= 1:
        return rows, by_code[first[rows]]
    return rows, by_code[(first - np.cumsum(copies) + copies)[rows] + np.arange(len(rows))]


def _check_relationship(rows: Array, partners: Array, expected: Relationship | None) -> None:
    repeats = np.flatnonzero(rows[1:] == rows[:-1])
    if expected == "many-to-many" or expected is None and len(repeats) == 0:
        return
    shared = np.flatnonzero(np.bincount(partners + 1)[1:] > 1)
    x_line = (
        f"ℹ Row {rows[repeats[0]] + 1} of `x` matches multiple rows in `y`." if len(repeats) else ""
    )
    y_line = f"ℹ Row {shared[0] + 1} of `y` matches multiple rows in `x`." if len(shared) else ""
    if expected is None and y_line:
        warn(
            "Detected an unexpected many-to-many relationship between `x` and `y`.\n"
            f"{x_line}\n{y_line}\nℹ If a many-to-many relationship is expected, set"
            ' `relationship = "many-to-many"` to silence this warning.'
        )
    if expected and expected.endswith("one") and x_line:
        raise RError(f"Each row in `x` must match at most 1 row in `y`.\n{x_line}")
    if expected and expected.startswith("one") and y_line:
        raise RError(f"Each row in `y` must match at most 1 row in `x`.\n{y_line}")


def _side_by_side(left: Columns, right: Columns, suffix: list[str]) -> Columns:
    if len(suffix) != 2:
        raise RError("`suffix` must be a character vector of length 2.")
    columns: Columns = {}
    for own, other, ending in ((left, right, suffix[0]), (right, left, suffix[1])):
        for name, column in own.items():
            new = name + ending if name in other else name
            while ending and new != name and (new in own or new in columns):
                new += ending
            columns[new] = column
    return columns


def _declare_join(kind: str, doc: str) -> None:
    keep_left, keep_right = kind in ("left", "full"), kind in ("right", "full")

    @builtin(
        f'{kind}_join(x, y, by = NULL, copy = FALSE, suffix = c(".x", ".y"), keep = NULL,'
        ' na_matches = "na", multiple = "all", unmatched = "drop", relationship = NULL)',
        ignore=["copy"],
        doc=doc,
    )
    def join(
        x: Value,
        y: Value,
        by: Value | None,
        suffix: list[str],
        keep: bool | None,
        na_matches: NaMatches,
        multiple: Literal["all", "any", "first", "last"],
        relationship: Relationship | None,
    ) -> List:
        left, right = Frame.of(x, f"{kind}_join"), Frame.of(y, f"{kind}_join")
        keys = _keys(left, right, Character([]) if kind == "cross" else by)
        rows, partners = _pairs(*_codes(left, right, keys, na_matches), keep_left, multiple)
        _check_relationship(rows, partners, relationship if keys else "many-to-many")
        alone = np.arange(0)
        if keep_right:
            alone = np.flatnonzero(np.bincount(partners + 1, minlength=right.size + 1)[1:] == 0)
        rows, partners = np.append(rows, np.full(len(alone), -1)), np.append(partners, alone)
        own = {name: take(column, rows) for name, column in left.columns.items()}
        merged = [] if keep else keys
        for name, other in merged:
            theirs = take(right.columns[other], alone)
            own[name] = overlaid(own[name], np.flatnonzero(rows < 0), theirs, [name, other])
        extra = right.pick(name for name in right.columns if name not in dict(merged).values())
        theirs_taken = {name: take(column, partners) for name, column in extra.items()}
        return left.rebuilt(_side_by_side(own, theirs_taken, suffix), len(rows)).value()


_declare_join(
    "left",
    """Keep every row of x, and add the columns of the matching rows of y.

    `by` names the keys: "id", c("id" = "customer"), or join_by(id == customer).

    Example:
        left_join(tibble(id = 1:3), tibble(id = 2:3, city = c("Oslo", "Lima")), by = "id")
    """,
)
_declare_join("inner", "Join two tables, keeping only the rows that match. See left_join.")
_declare_join("right", "Join two tables, keeping every row of y. See left_join.")
_declare_join("full", "Join two tables, keeping every row of both. See left_join.")
_declare_join("cross", "Pair every row of x with every row of y.")


def _declare_filtering_join(name: str, wanted: bool, doc: str) -> None:
    @builtin(f'{name}(x, y, by = NULL, copy = FALSE, na_matches = "na")', ignore=["copy"], doc=doc)
    def filtering_join(x: Value, y: Value, by: Value | None, na_matches: NaMatches) -> List:
        left, right = Frame.of(x, name), Frame.of(y, name)
        matched = np.isin(*_codes(left, right, _keys(left, right, by), na_matches))
        return left.take(np.flatnonzero(matched == wanted)).value()


_declare_filtering_join("semi_join", True, "The rows of x that have a match in y.")
_declare_filtering_join("anti_join", False, "The rows of x that have no match in y.")
