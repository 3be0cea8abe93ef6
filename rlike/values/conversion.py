"""R's values as numpy and pandas objects, and back. Neither side shares memory with the other.

| R                       | Python                                                     |
|-------------------------|------------------------------------------------------------|
| NULL                    | None                                                       |
| vector of length one    | bool, int, float or str; None for NA                       |
| vector, matrix or array | numpy array; with NA, numbers are NaN and the rest None    |
| factor                  | pandas Categorical                                         |
| Date, POSIXct, difftime | datetime64 and timedelta64                                 |
| list                    | dict if every element has its own name, and otherwise list |
| data frame              | pandas DataFrame, with any chosen row names as its index   |
"""

from __future__ import annotations

import datetime
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.values.attributes import as_labels
from rlike.values.base import Value
from rlike.values.coercion import as_character, as_double
from rlike.values.combining import combine
from rlike.values.distinct import unique_names
from rlike.values.factors import codes_of, is_factor, levels_of, make_factor, unfactor
from rlike.values.frames import (
    AutomaticRowNames,
    column_labels,
    has_automatic_row_names,
    is_frame,
    make_frame,
    row_count,
    row_names,
)
from rlike.values.times import SECONDS_IN, TIME_CLASSES
from rlike.values.vectors import (
    MAX_INTEGER,
    NULL,
    Array,
    Atomic,
    Character,
    Double,
    Integer,
    List,
    Logical,
    Vector,
    axis_count,
    box,
    is_na_real,
)

if TYPE_CHECKING:
    import pandas as pd


def to_python(value: Value) -> Any:
    """The value for Python. Functions, environments and code stay as they are."""
    if value is NULL:
        return None
    if isinstance(value, List):
        return _to_pandas(value) if is_frame(value) else _to_collection(value)
    if not isinstance(value, Atomic):
        return value
    if len(value) == 1 and axis_count(value) < 2:
        return _to_scalar(unfactor(value))
    if is_factor(value):
        return _to_categorical(value)
    return _to_array(value).reshape(value.dim or -1, order="F")


def _to_collection(items: List) -> list[Any] | dict[str, Any]:
    converted, names = list(map(to_python, items.tolist())), items.names
    if names and all(names) and len(set(names)) == len(names):
        return dict(zip(names, converted, strict=True))
    return converted


def _to_scalar(x: Vector) -> object:
    if any(map(x.inherits, TIME_CLASSES)):
        return _to_array(x)[0].item()
    item = x.tolist()[0]
    return None if isinstance(item, float) and is_na_real(item) else item


def _to_array(x: Vector) -> Array:
    if x.inherits("Date"):
        return np.array(np.floor(as_double(x).data), "datetime64[D]")
    if x.inherits("POSIXct"):
        return np.round(as_double(x).data * 1e6).astype("datetime64[us]")
    if x.inherits("difftime"):
        unit = SECONDS_IN[as_character(x.attrs["units"]).data[0]]
        return np.array(np.round(as_double(x).data * unit * 1e6), "timedelta64[us]")
    if isinstance(x, Logical):
        return np.array(x.tolist(), object) if x.has_na() else x.is_true()
    return np.array(as_double(x).data if isinstance(x, Integer) and x.has_na() else x.data)


def _to_categorical(factor: Vector) -> Any:
    import pandas as pd

    levels = pd.Index(Character(levels_of(factor)).spelled())
    return pd.Categorical.from_codes(codes_of(factor), levels, factor.inherits("ordered"))


def _to_pandas(frame: List) -> pd.DataFrame:
    import pandas as pd

    pairs = [pair for name, column in frame.items() for pair in _flattened(name, column)]
    columns = {i: _to_column(column) for i, (_, column) in enumerate(pairs)}
    table = pd.DataFrame(columns, index=pd.RangeIndex(row_count(frame)))
    table.columns = pd.Index([name for name, _ in pairs])
    if not has_automatic_row_names(frame):
        table.index = pd.Index(row_names(frame).data.copy())
    return table


def _flattened(name: str, column: Value) -> list[tuple[str, Vector]]:
    """A column that is itself a matrix or a frame becomes several, named as R prints them."""
    assert isinstance(column, Vector)
    if isinstance(column, List) and is_frame(column):
        return [pair for own, x in column.items() for pair in _flattened(f"{name}.{own}", x)]
    if not column.is_matrix:
        return [(name, column)]
    return list(zip(column_labels(name, column), map(column.like, column.array.T), strict=True))


def _to_column(x: Vector) -> Any:
    import pandas as pd

    if is_factor(x):
        return _to_categorical(x)
    if isinstance(x, List):
        return pd.Series(list(map(to_python, x.tolist())), dtype=object)
    if isinstance(x, Logical | Integer) and not x.classes and x.has_na():
        return pd.array(x.tolist(), "boolean" if isinstance(x, Logical) else "Int64")
    if x.inherits("POSIXct") and any(zones := as_character(x.attr("tzone") or NULL).tolist()):
        return pd.DatetimeIndex(_to_array(x), tz="UTC").tz_convert(zones[0])
    return _to_array(x)


def from_python(item: object) -> Value:
    """The R value for a Python one. None and NaN among other elements become NA."""
    if item is None or isinstance(item, Value | bool | int | float | str):
        return box(item)
    if isinstance(item, Mapping):
        return List([from_python(each) for each in item.values()]).with_names(list(map(str, item)))
    if isinstance(item, list | tuple | range):
        return _from_items(list(item))
    if isinstance(item, np.ndarray | np.generic):
        array = np.asanyarray(item)
        flat = _from_array(array.ravel(order="F"))
        return flat.with_attr("dim", Integer(array.shape)) if array.ndim > 1 else flat
    if "pandas" in sys.modules and (converted := _from_pandas(item)):
        return converted
    if isinstance(item, datetime.datetime) and item.tzinfo:
        item = item.astimezone(datetime.UTC).replace(tzinfo=None)
    if isinstance(item, datetime.date):
        return _from_array(np.array([np.datetime64(item)]))
    if isinstance(item, datetime.timedelta):
        return _from_array(np.array([np.timedelta64(item)]))
    raise TypeError(f"cannot convert a {type(item).__name__} to an R value")


def _from_items(items: list[Any]) -> Vector:
    if set(map(type, items)) <= {str, type(None)} and any(items):
        return Character(items)
    values = [Logical.all_na(1) if x is None else from_python(x) for x in items]
    scalars = [value for value in values if isinstance(value, Atomic) and len(value) == 1]
    if len(scalars) < len(values) or any(isinstance(x, list | tuple | np.ndarray) for x in items):
        return List(list(map(from_python, items)))
    known = [value for value in scalars if not value.has_na()]
    if len({tuple(value.classes) for value in known}) > 1:
        return List(values)
    flat = combine([Logical.all_na(1) if value.has_na() else value for value in scalars])
    return flat.with_attrs(known[0].attrs) if known else Logical.all_na(len(values))


def _from_array(data: Array) -> Vector:
    kind = data.dtype.kind
    if isinstance(data, np.ma.MaskedArray):
        known = _from_array(data.data)
        return known.masked(known.data, np.ma.getmaskarray(data), known.attrs)
    if kind in "mM":
        return _from_times(data)
    if kind == "b":
        return Logical(data.astype(np.int8))
    if kind in "iu" and ((data <= MAX_INTEGER) & (data >= -MAX_INTEGER)).all():
        return Integer(data.astype(np.int64))
    if kind in "iuf":
        return Double.masked(data.astype(np.float64), np.isnan(data))
    if kind in "UT":
        return Character(data.astype(object))
    if kind == "O":
        return _from_items(data.tolist())
    raise TypeError(f"cannot convert an array of {data.dtype} to an R value")


def _from_times(data: Array, zone: str = "UTC") -> Double:
    def counted_in(unit: Any) -> Double:
        since = data - np.datetime64(0, "D") if data.dtype.kind == "M" else data
        return Double.masked(since / np.timedelta64(1, unit), np.isnat(data))

    if data.dtype.kind == "m":
        return counted_in("s").with_class("difftime").with_attr("units", box("secs"))
    if np.datetime_data(data.dtype)[0] == "D":
        return counted_in("D").with_class("Date")
    return counted_in("s").with_class("POSIXct", "POSIXt").with_attr("tzone", box(zone))


def _from_pandas(item: object) -> Vector | None:
    import pandas as pd

    if item is pd.NA or item is pd.NaT:
        return Logical.all_na(1)
    if isinstance(item, pd.DataFrame):
        columns = [(str(name), _from_series(column)) for name, column in item.items()]
        return make_frame(columns, _from_index(item.index))
    if isinstance(item, pd.Series):
        labels = _from_index(item.index)
        return _from_series(item).with_names(labels if isinstance(labels, Character) else None)
    if isinstance(item, pd.Index | pd.api.extensions.ExtensionArray):
        return _from_series(pd.Series(item))
    return None


def _from_series(column: pd.Series[Any]) -> Vector:
    import pandas as pd

    dtype, missing = column.dtype, column.isna().to_numpy()
    if isinstance(dtype, pd.CategoricalDtype):
        labels = [str(label) for label in dtype.categories]
        if dtype.categories.dtype.kind in "fb":
            labels = as_labels(_from_array(dtype.categories.to_numpy())).tolist()
        codes = column.cat.codes.to_numpy(np.int64)
        return make_factor(codes, labels, ordered=bool(dtype.ordered))
    if isinstance(dtype, pd.DatetimeTZDtype):
        return _from_times(column.dt.tz_convert(None).to_numpy(), str(dtype.tz))
    if dtype.kind == "M":  # pandas has no dates, so times that are all midnight stand for them
        times = column.to_numpy()
        days = times.astype("datetime64[D]")
        return _from_times(days if (days == times)[~missing].all() else times)
    if dtype.kind in "biuf" and not isinstance(dtype, np.dtype):
        plain = {"b": bool, "f": float}.get(dtype.kind, np.int64)
        return _from_array(np.ma.array(column.to_numpy(plain, na_value=plain(0)), mask=missing))
    if dtype.kind in "biufm":
        return _from_array(column.to_numpy())
    items = np.where(missing, np.array(None), column.to_numpy(object))
    return Character(items) if isinstance(dtype, pd.StringDtype) else _from_items(items.tolist())


def _from_index(index: pd.Index[Any]) -> Vector:
    import pandas as pd

    if index.equals(pd.RangeIndex(len(index))):
        return AutomaticRowNames(len(index))
    if index.dtype.kind == "i" and index.is_unique:
        numbers = _from_array(index.to_numpy())
        if isinstance(numbers, Integer):
            return numbers
    labels = [".".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in index]
    return Character(unique_names(labels))
