"""Turning repeated measurements from a column each into a row each, and back."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

import numpy as np

from rlike.library.base.crossing import crossed
from rlike.library.base.factors import texts_of
from rlike.library.base.frames.binding import stack_columns
from rlike.library.base.frames.extraction import class_last, take_columns
from rlike.library.base.frames.labels import set_frame_row_names
from rlike.runtime import Context, builtin, call, note
from rlike.values import (
    NULL,
    Character,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_list,
    make_frame,
    row_count,
    warn,
)
from rlike.values.collation import collated
from rlike.values.extraction import subsettable
from rlike.values.frames import columns_of, row_names, take_rows
from rlike.values.grouping import Groups, group, group_rows
from rlike.values.numerals import parse_number


class _Layout(NamedTuple):
    """Which columns hold what. `varying[v][t]` is the wide column of variable v at time t."""

    varying: list[list[str]]
    v_names: list[str] | None
    times: Vector | None
    timevar: str
    idvar: list[str]


def _column_names(data: List, which: Value) -> list[str]:
    return take_columns(data, which).names or []


def _columns(data: List, names: list[str]) -> list[Vector]:
    return columns_of(take_columns(data, Character(names)))


def _name_groups(data: List, varying: Vector, variables: int) -> list[list[str]]:
    """The `varying` argument as a list of names for each variable."""

    def named(which: Value) -> list[str]:
        return which.tolist() if isinstance(which, Character) else _column_names(data, which)

    if isinstance(varying, List):
        return list(map(named, varying.tolist()))
    names = named(varying.bare())
    variables = varying.dim[0] if varying.dim else variables
    if len(names) % variables:
        raise RError("length of 'v.names' does not evenly divide length of 'varying'")
    return [names[v::variables] for v in range(variables)]


def _guessed(names: list[str], sep: str, layout: _Layout) -> _Layout:
    """Read the variables and times from names such as x.1, x.2, y.1 and y.2."""
    boundary = re.escape(sep) if sep else r"(?<=[A-Za-z])(?=[0-9])"
    parts = [re.split(boundary, name, maxsplit=0 if sep else 1) for name in names]
    if any(len(part) != 2 for part in parts):
        raise RError(
            "failed to guess time-varying variables from their names",
            hint='Name the new column with v.names = "...", or give the separator with sep.',
        )
    groups: dict[str, list[str]] = {}
    for name, (stem, _) in zip(names, parts, strict=True):
        groups.setdefault(stem, []).append(name)
    texts = Character(list(dict.fromkeys(time for _, time in parts)))
    numeric = all(parse_number(text) is not None for text in texts.tolist())
    times = layout.times or (as_double(texts) if numeric else texts)
    return layout._replace(varying=list(groups.values()), v_names=list(groups), times=times)


def _with_varying(data: List, layout: _Layout, varying: Vector, sep: str) -> _Layout:
    v_names = layout.v_names
    layout = layout._replace(varying=_name_groups(data, varying, len(v_names or [""])))
    if isinstance(varying, List) or varying.dim:
        return layout
    if v_names is None:
        return _guessed(layout.varying[0], sep, layout)
    if v_names != collated(v_names):
        note(
            "R mislabels the columns when v.names is not in alphabetical order."
            " Give varying as a list, with one vector of columns for each name, and R agrees."
        )
    return layout


def _to_long(data: List, layout: _Layout, ids: Vector | None) -> List:
    varying, v_names, times, timevar, idvar = layout
    if len(set(map(len, varying))) != 1 or not varying[0]:
        raise RError("'varying' arguments must be the same length")
    times = times or Integer(np.arange(len(varying[0])) + 1)
    if len(times) != len(varying[0]):
        raise RError("'lengths(varying)' must all match 'length(times)'")
    rows, has_ids = row_count(data), set(idvar) <= set(data.names or [])
    if has_ids:
        ids = (
            crossed(_columns(data, idvar), drop=True)
            if len(idvar) > 1
            else _columns(data, idvar)[0]
        )
    ids = ids or Integer(np.arange(rows) + 1)
    time_of, row_of = np.divmod(np.arange(rows * len(times)), max(rows, 1))
    spent = {name for names in varying for name in names}
    columns = {name: take_rows(x, row_of) for name, x in data.items() if name not in spent}
    columns[timevar] = take_rows(times, time_of)
    for name, names in zip(v_names or [names[0] for names in varying], varying, strict=False):
        columns[name] = stack_columns(_columns(data, names))
    if not has_ids:
        columns[idvar[0]] = take_rows(ids, row_of)
    labels = call("paste", take_rows(ids, row_of), columns[timevar], sep=".")
    frame = set_frame_row_names(make_frame(columns), subsettable(labels))
    groups = List(list(map(Character, varying)))
    if v_names:
        groups = groups.with_names(v_names).with_attr("v.names", Character(v_names))
        groups = groups.with_attr("times", times)
    record = {"varying": groups, "v.names": v_names and Character(v_names)}
    record |= {"idvar": Character(idvar), "timevar": Character([timevar])}
    return class_last(frame).with_attr("reshapeLong", List.named(record))


def _to_wide(data: List, layout: _Layout, sep: str) -> List:
    varying, v_names, _, timevar, idvar = layout
    (time,), subjects = _columns(data, [timevar]), group_rows(_columns(data, idvar))
    if time.has_na():
        warn("there are records with missing times, which will be dropped.")
    moments = group(time)
    times = take_rows(time, moments.first)
    labels = texts_of(times).spelled()
    measured = v_names or [name for name in data.names or [] if name not in (timevar, *idvar)]
    varying = varying or [[f"{name}{sep}{label}" for label in labels] for name in measured]
    fixed = {name: x for name, x in data.items() if name not in (timevar, *measured)}
    _warn_if_varying(fixed, subjects)
    columns = {name: take_rows(x, subjects.first) for name, x in fixed.items()}
    for t in range(len(times)):
        rows = np.flatnonzero(moments.codes == t)
        found = np.full(len(subjects.first), -1)
        found[subjects.codes[rows][::-1]] = rows[::-1]
        if np.count_nonzero(found >= 0) < len(rows):
            warn(f"multiple rows match for {timevar}={labels[t]}: first taken")
        for names, x in zip(varying, _columns(data, measured), strict=False):
            columns[names[t]] = take_rows(x, found)
    record = {
        "v.names": v_names and Character(v_names),
        "timevar": timevar,
        "idvar": Character(idvar),
        "times": times,
        "varying": Character.from_array(np.array(varying, object)),
    }
    frame = make_frame(columns, row_names(take_rows(data, subjects.first)))
    return class_last(frame).with_attr("reshapeWide", List.named(record))


def _warn_if_varying(fixed: dict[str, Value], subjects: Groups) -> None:
    changing = [
        name
        for name, x in fixed.items()
        if len(group_rows([Integer(subjects.codes), subsettable(x)]).first) > len(subjects.first)
    ]
    if changing:
        warn(f"some constant variables ({','.join(changing)}) are really varying")


def _remembered(data: List, record: List) -> _Layout:
    """The layout that an earlier `reshape` recorded, so that this one can undo it."""
    return _Layout(
        _name_groups(data, record.field("varying", Vector), 1),
        as_character(record.get("v.names") or NULL).tolist() or None,
        record.field("times", Vector) if record.get("times") else None,
        record.field("timevar", Character).data[0],
        record.field("idvar", Character).tolist(),
    )


@builtin(
    'reshape(data, varying = NULL, v.names = NULL, timevar = "time", idvar = "id", ids, times,'
    ' drop = NULL, direction, new.row.names = NULL, sep = ".", split)'
)
def reshape(
    data: List,
    varying: Vector | None,
    v_names: list[str] | None,
    timevar: str,
    idvar: list[str],
    ids: Vector | None,
    times: Vector | None,
    drop: Vector | None,
    direction: Literal["wide", "long"] | None,
    new_row_names: Vector | None,
    sep: str,
    context: Context,
) -> List:
    """Convert between a column for each time ("wide") and a row for each time ("long")."""
    records = {"long": data.attr("reshapeWide"), "wide": data.attr("reshapeLong")}
    undoing = next((way for way, record in records.items() if record), None)
    heading = direction or undoing
    if heading is None:
        raise RError('argument "direction" is missing, with no default')
    if not idvar:
        raise RError("invalid 'idvar' argument")
    to_long, record = heading == "long", records[heading]
    layout = _Layout([], v_names or None, times, timevar, idvar)
    if varying is not None:
        layout = _with_varying(data, layout, varying, sep)
    elif record and (to_long or not any(map(context.supplied, ("timevar", "idvar")))):
        layout = _remembered(data, as_list(record))
    elif to_long:
        raise RError("no 'reshapeWide' attribute, must specify 'varying'")
    if drop is not None:
        unwanted = drop.tolist() if isinstance(drop, Character) else _column_names(data, drop)
        data = take_columns(data, Logical([name not in unwanted for name in data.names or []]))
    result = _to_long(data, layout, ids) if to_long else _to_wide(data, layout, sep)
    return set_frame_row_names(result, new_row_names) if new_row_names else result
