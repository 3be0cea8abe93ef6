"""A data frame as the verbs see it: named columns, and the names of those that group it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rlike.plugin.api import (
    NULL,
    Array,
    Attributes,
    AutomaticRowNames,
    Character,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    class_of,
    closest,
    is_frame,
    listed,
    row_count,
    row_names,
    take_rows,
)
from rlike_tidyverse.vectors import concatenate, take

TIBBLE = ("tbl_df", "tbl", "data.frame")
PLAIN = ("data.frame",)
_GROUPED, _ROWWISE, _FRESHLY_READ = "grouped_df", "rowwise_df", "spec_tbl_df"
# Only the names are stored. The rows of each group are found when a verb needs them, so base R's
# own edits to a grouped table cannot leave them stale.
_GROUPS, _KEEP_EMPTY = "group_vars", "empty_groups"
_OWN_ATTRIBUTES = ("names", "row.names", "class", _GROUPS, _KEEP_EMPTY)

Columns = dict[str, Vector]


class Frame(NamedTuple):
    columns: Columns
    labels: Vector
    """The row names."""
    classes: tuple[str, ...] = TIBBLE
    groups: tuple[str, ...] = ()
    rowwise: bool = False
    keep_empty: bool = False
    """Whether a factor's unused levels form groups, as after `.drop = FALSE`."""
    extras: Attributes = {}

    @classmethod
    def of(cls, value: Value, verb: str = "this") -> Frame:
        if not isinstance(value, List) or not is_frame(value):
            raise _not_a_frame(value, verb)
        columns = dict(zip(value.names or [""] * len(value), value.tolist(), strict=True))
        if len(columns) < len(value):
            names = value.names or [""] * len(value)
            twice = next(name for name in names if names.count(name) > 1)
            raise RError(
                "Can't transform a data frame with duplicate names.",
                hint=f"Two columns are named '{twice}'. Rename one with names().",
            )
        return cls(
            columns,
            row_names(value),
            tuple(name for name in value.classes if name not in (_GROUPED, _ROWWISE)),
            tuple(name for name in group_names(value) if name in columns),
            value.inherits(_ROWWISE),
            _KEEP_EMPTY in value.attrs,
            value.without(*_OWN_ATTRIBUTES).attrs,
        )

    @classmethod
    def new(cls, columns: Mapping[str, Vector], size: int | None = None) -> Frame:
        """A tibble of columns that already have one length."""
        if size is None:
            size = row_count(next(iter(columns.values()), NULL))
        return cls(dict(columns), AutomaticRowNames(size))

    def value(self) -> List:
        attrs: dict[str, Value] = {"names": Character(self.names), "row.names": self.labels}
        classes = self.classes
        if self.groups or self.rowwise:
            classes = (_ROWWISE if self.rowwise else _GROUPED, *TIBBLE)
            attrs[_GROUPS] = Character(self.groups)
            attrs |= {_KEEP_EMPTY: Logical([True])} if self.keep_empty else {}
        attrs |= {**self.extras, "class": Character(classes)}
        return List(list(self.columns.values()), attrs)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def ungrouped_names(self) -> list[str]:
        return [name for name in self.columns if name not in self.groups]

    def column(self, name: str) -> Vector:
        if name not in self.columns:
            raise unknown_column(name, self.columns)
        return self.columns[name]

    def pick(self, names: Iterable[str]) -> Columns:
        return {name: self.column(name) for name in names}

    def take(self, rows: Array) -> Frame:
        named = isinstance(self.labels, Character)
        return self._replace(
            columns={name: take(column, rows) for name, column in self.columns.items()},
            labels=take_labels(self.labels, rows) if named else AutomaticRowNames(len(rows)),
        )

    def with_columns(self, columns: Columns) -> Frame:
        """The same rows with other columns."""
        return self._replace(
            columns=columns,
            classes=tuple(name for name in self.classes if name != _FRESHLY_READ),
            groups=tuple(name for name in self.groups if name in columns),
            extras={key: value for key, value in self.extras.items() if key != "spec"},
        )

    def rebuilt(self, columns: Columns, size: int | None = None) -> Frame:
        """New rows and columns, in the same kind of table."""
        labels = Frame.new(columns, size).labels
        classes = TIBBLE if "tbl_df" in self.classes else PLAIN
        return self.with_columns(columns)._replace(labels=labels, classes=classes, extras={})

    def as_tibble(self) -> Frame:
        return self._replace(classes=TIBBLE, labels=AutomaticRowNames(self.size), extras={})

    def grouped_by(self, names: Iterable[str]) -> Frame:
        groups = tuple(dict.fromkeys(names))
        frame = self.as_tibble() if groups else self
        return frame._replace(groups=groups, rowwise=False)


def take_labels(labels: Vector, rows: Array) -> Vector:
    return row_names(take_rows(Frame({}, labels).value(), rows))


def _not_a_frame(value: Value, verb: str) -> RError:
    classes = class_of(value)
    shown = classes[0] if len(classes) == 1 else f"c({', '.join(map(repr, classes))})"
    hint = f"{verb}() takes a data frame first. Convert this with as.data.frame()."
    if value.type_name == "closure":
        hint = "That name belongs to a function. Has the table of that name been created yet?"
    elif isinstance(value, Vector) and not value.dim and not isinstance(value, List):
        hint = f"{verb}() takes the whole data frame first, and then the names of its columns."
    return RError(
        f"no applicable method for '{verb}' applied to an object of class \"{shown}\"", hint=hint
    )


def column_hint(name: str, names: Iterable[str]) -> str:
    known = list(names)
    if near := closest(name, known):
        return f"There is no column '{name}'. Did you mean '{near}'?"
    shown = f"{', '.join(known[:12])}, ..." if len(known) > 12 else listed(known or ["none"])
    return f"There is no column '{name}'. The columns are {shown}."


def unknown_column(name: str, names: Iterable[str], action: str = "select") -> RError:
    return RError(
        f"Can't {action} columns that don't exist.\n✖ Column `{name}` doesn't exist.",
        hint=column_hint(name, names),
    )


def unique_columns(pairs: Iterable[tuple[str, Vector]]) -> Columns:
    columns: Columns = {}
    for name, column in pairs:
        if name in columns:
            raise RError(f'Names must be unique.\n✖ These names are duplicated:\n  * "{name}"')
        columns[name] = column
    return columns


def stacked(frames: Sequence[Frame]) -> Frame:
    """The frames one under another, matched by name, with NA where one lacks a column."""
    columns = {
        name: concatenate(
            [
                frame.columns[name] if name in frame.columns else Logical.all_na(frame.size)
                for frame in frames
            ],
            [f"..{number}${name}" for number in range(1, len(frames) + 1)],
        )
        for name in dict.fromkeys(name for frame in frames for name in frame.columns)
    }
    return (frames[0] if frames else Frame.new({})).rebuilt(
        columns, sum(frame.size for frame in frames)
    )


def in_place_of(frame: Frame, name: str, new: Columns, remove: bool) -> Frame:
    """The new columns go after the one that they came from."""
    pairs: Columns = {}
    for old, column in frame.columns.items():
        if old not in new and (old != name or not remove):
            pairs[old] = column
        if old == name:
            pairs |= new
    return frame.with_columns(pairs)


def last_name(frame: Frame) -> str:
    """The column that the older verbs use when none is named."""
    if not frame.columns:
        raise RError("The table has no columns.")
    return frame.names[-1]


def with_group_names(table: List, names: Sequence[str]) -> List:
    return table.with_attr(_GROUPS, Character(names))


def group_names(table: Value) -> list[str]:
    is_grouped = table.inherits(_GROUPED) or table.inherits(_ROWWISE)
    return as_character(is_grouped and table.attr(_GROUPS) or NULL).spelled()
