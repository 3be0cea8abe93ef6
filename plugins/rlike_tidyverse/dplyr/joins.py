"""Putting tables together by their keys."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    LazyDots,
    List,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    backquote,
    builtin,
    deparse_line,
    message,
    name_of,
    warn,
)
from rlike_tidyverse.dplyr.matching import Condition, NaMatches, matching_rows
from rlike_tidyverse.frames import Columns, Frame, column_hint
from rlike_tidyverse.quoting import quoted_dots
from rlike_tidyverse.vectors import (
    are_compatible,
    overlaid,
    take,
    type_label,
)

Relationship = Literal["one-to-one", "one-to-many", "many-to-one", "many-to-many"]


_MIRRORED = {"==": "==", ">=": "<=", ">": "<", "<=": ">=", "<": ">"}
_RANGES = {
    ("between", 3): [(0, ">=", 1), (0, "<=", 2)],
    ("within", 4): [(0, ">=", 2), (1, "<=", 3)],
    ("overlaps", 4): [(0, "<=", 3), (1, ">=", 2)],
}
"""By name and number of arguments: which arguments each compares, and how."""


@builtin("join_by(...)")
def join_by(dots: LazyDots) -> List:
    """Say which columns a join matches: join_by(id), or join_by(id == customer).

    It also takes inequalities, such as join_by(between(income, low, high)), and
    join_by(closest(day >= start)) for the nearest match only.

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
        left_join(orders, tibble(from = c(0, 30), rate = 1:2), join_by(closest(amount >= from)))
    """
    conditions = []
    for code in quoted_dots(dots):
        if code.name:
            raise RError("Can't name join expressions.\nℹ Did you use `=` instead of `==`?")
        conditions += _written_conditions(code.expr)
    return List([List.of(condition) for condition in conditions]).with_class("dplyr_join_by")


def _written_conditions(expr: Value) -> list[Condition]:
    if not isinstance(expr, Call):
        return [_condition(expr, "==", expr)]
    if any(expr.names):
        raise Unsupported(f"rlike does not support named arguments in `{deparse_line(expr)}`")
    name, args = expr.name or "", expr.args
    if name == "closest" and len(args) == 1:
        return [each._replace(closest=True) for each in _written_conditions(args[0])]
    if name in _MIRRORED and len(args) == 2:
        return [_condition(args[0], name, args[1])]
    if (name, len(args)) not in _RANGES:
        raise RError(
            "Expressions must use one of: `==`, `>=`, `>`, `<=`, `<`, `closest()`, `between()`,"
            " `overlaps()`, or `within()`."
        )
    return [_condition(args[i], operator, args[j]) for i, operator, j in _RANGES[name, len(args)]]


def _condition(left: Value, operator: str, right: Value) -> Condition:
    """The left side is a column of x, unless it is written as y$name."""
    (table, first), (_, second) = _table_and_column(left), _table_and_column(right)
    if table == "y":
        return Condition(second, _MIRRORED[operator], first)
    return Condition(first, operator, second)


def _table_and_column(side: Value) -> tuple[str | None, str]:
    table, column = side.args if isinstance(side, Call) and side.name == "$" else (NULL, side)
    name = name_of(column)
    if name is None:
        raise RError(
            "Expressions can't contain computed columns, and can only reference columns by name.",
            hint=f"Make {deparse_line(side)} a column first, with mutate().",
        )
    return name_of(table), name


def _conditions(x: Frame, y: Frame, by: Value | None) -> list[Condition]:
    if isinstance(by, List) and by.inherits("dplyr_join_by"):
        conditions = [Condition(*(part.tolist()[0] for part in each.data)) for each in by.data]
    else:
        keys = _common_names(x, y) if by is None else as_character(by)
        pairs = zip(keys.names or keys.tolist(), keys.tolist(), strict=True)
        conditions = [Condition(left or right, "==", right) for left, right in pairs]
    for left, _, right, _ in conditions:
        a, b = _key(x, "x", left), _key(y, "y", right)
        if not are_compatible(a, b):
            raise RError(
                f"Can't join `x${left}` with `y${right}` due to incompatible types.\n"
                f"ℹ `x${left}` is a <{type_label(a)}>.\nℹ `y${right}` is a <{type_label(b)}>.",
                hint="Give them one type first, with as.numeric() or as.character().",
            )
    return conditions


def _common_names(x: Frame, y: Frame) -> Character:
    common = [name for name in x.columns if name in y.columns]
    if not common:
        raise RError(
            "`by` must be supplied when `x` and `y` have no common variables.\n"
            "ℹ Use `cross_join()` to perform a cross-join."
        )
    message(f"Joining with `by = join_by({', '.join(map(backquote, common))})`\n")
    return Character(common)


def _key(frame: Frame, side: str, name: str) -> Vector:
    if name not in frame.columns:
        raise RError(
            f"Join columns in `{side}` must be present in the data.\n✖ Problem with `{name}`.",
            hint=column_hint(name, frame.columns),
        )
    return frame.columns[name]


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
        unmatched: Literal["drop", "error"],
        relationship: Relationship | None,
    ) -> List:
        left, right = Frame.of(x, f"{kind}_join"), Frame.of(y, f"{kind}_join")
        conditions = [] if kind == "cross" else _conditions(left, right, by)
        matches = matching_rows(left, right, conditions, na_matches)
        matches = matches if multiple == "all" else matches.only(multiple)
        rows, partners = matches.pairs(keep_unmatched=keep_left)
        equal = [each for each in conditions if each.operator == "=="]
        if relationship or conditions and equal == conditions:
            _check_relationship(rows, partners, relationship)
        alone = np.flatnonzero(np.bincount(partners + 1, minlength=right.size + 1)[1:] == 0)
        if unmatched == "error" and not keep_left:
            _require_matched(np.flatnonzero(matches.counts == 0), "x")
        if unmatched == "error" and not keep_right:
            _require_matched(alone, "y")
        del matches  # as large as the result
        if keep_right:
            rows, partners = np.append(rows, np.full(len(alone), -1)), np.append(partners, alone)
        own, theirs = _paired_columns(left, right, rows, partners, [] if keep else equal)
        return left.rebuilt(_side_by_side(own, theirs, suffix), len(rows)).value()


def _require_matched(alone: Array, side: str) -> None:
    if len(alone):
        raise RError(
            f"Each row of `{side}` must have a match.\nℹ Row {alone[0] + 1} of `{side}` has none."
        )


def _paired_columns(
    x: Frame, y: Frame, rows: Array, partners: Array, merged: Sequence[Condition]
) -> tuple[Columns, Columns]:
    """Each table's columns. A merged key is x's, with y's values where x has no row."""
    gaps = np.flatnonzero(rows < 0)
    is_each_row_once = len(rows) == x.size and not len(gaps) and (rows[1:] > rows[:-1]).all()
    own = {name: each if is_each_row_once else take(each, rows) for name, each in x.columns.items()}
    for left, _, right, _ in merged:
        own[left] = overlaid(own[left], gaps, take(y.columns[right], partners[gaps]), [left, right])
    dropped = {condition.right for condition in merged}
    return own, {name: take(y.columns[name], partners) for name in y.names if name not in dropped}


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
        matched = matching_rows(left, right, _conditions(left, right, by), na_matches).counts > 0
        return left.take(np.flatnonzero(matched == wanted)).value()


_declare_filtering_join("semi_join", True, "The rows of x that have a match in y.")
_declare_filtering_join("anti_join", False, "The rows of x that have no match in y.")
