"""Converting between R's types. These keep attributes and ignore classes: a factor is its codes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from rlike.values.base import Value
from rlike.values.distinct import map_by_table, map_distinct
from rlike.values.environment import Function
from rlike.values.errors import RError
from rlike.values.host import option, warn
from rlike.values.language import Call, Symbol
from rlike.values.numerals import (
    ALWAYS_FIXED,
    number_text,
    parse_number,
    parse_plain_numbers,
    with_decimal_mark,
)
from rlike.values.vectors import (
    MAX_INTEGER,
    NA_REAL,
    Array,
    Atomic,
    Character,
    Double,
    Expression,
    Integer,
    List,
    Logical,
    Null,
    Scalar,
    Vector,
)

T = TypeVar("T", bound=Vector)

_MANY = 100
LOGICAL_WORDS = {
    **dict.fromkeys(("T", "TRUE", "true", "True"), True),
    **dict.fromkeys(("F", "FALSE", "false", "False"), False),
}


def coerce(value: Value, kind: type[T]) -> T:
    if type(value) is kind or kind is Null or isinstance(value, Vector) and value.kind is kind:
        return cast(T, value)
    if kind in _CONVERTERS and isinstance(value, Atomic):
        converted = _CONVERTERS[kind](value)
        return cast(T, converted.with_attrs(value.attrs) if value.attrs else converted)
    if issubclass(kind, List):
        return cast(T, _as_list(value, kind))
    if isinstance(value, Symbol | Call) and kind is Character:
        value = List([value]) if isinstance(value, Symbol) else value.to_list().bare()
    if not isinstance(value, Vector):
        raise RError(f"cannot coerce type '{value.type_name}' to vector of type '{kind.type_name}'")
    if isinstance(value, List) and kind is not Character and (scalars := value.scalars()):
        return coerce(scalars, kind).with_attrs(value.attrs)
    return kind([_sole_element(item, kind) for item in value.data], value.attrs)


def as_logical(value: Value) -> Logical:
    return coerce(value, Logical)


def as_integer(value: Value) -> Integer:
    return coerce(value, Integer)


def as_double(value: Value) -> Double:
    return coerce(value, Double)


def as_character(value: Value) -> Character:
    return coerce(value, Character)


def as_list(value: Value) -> List:
    return value if isinstance(value, List) else coerce(value, List)


def scalar_text(item: Scalar) -> str:
    """As `paste` spells a Python scalar."""
    if isinstance(item, float):
        return with_decimal_mark([number_text(item, 15, option("scipen", 0))])[0]
    return str(item).upper() if isinstance(item, bool) else str(item)


def common_kind(values: Iterable[Value]) -> type[Vector]:
    """The type that can hold all the values."""
    highest: type[Vector] = Null
    for own in set(map(type, values)):
        kind = own.kind if issubclass(own, Vector) else List
        if kind.rank > highest.rank:
            highest = kind
    return highest


def class_of(value: Value) -> list[str]:
    """What `class` answers."""
    if "class" in value.attrs:
        return value.classes
    if "dim" in value.attrs:
        return ["matrix", "array"] if len(value.attrs["dim"]) == 2 else ["array"]
    if isinstance(value, Call):
        return [value.name if value.name in ("if", "for", "while", "(", "{", "<-", "=") else "call"]
    return ["integer" if isinstance(value, Integer) else mode_of(value)]


def mode_of(value: Value) -> str:
    if isinstance(value, Function):
        return "function"
    modes = {"integer": "numeric", "double": "numeric", "symbol": "name", "language": "call"}
    return modes.get(value.type_name, value.type_name)


def _as_list(value: Value, kind: type[List]) -> List:
    if isinstance(value, Call) and kind is not Expression:
        return value.to_list()
    if not isinstance(value, Vector):
        return kind([value])
    if isinstance(value, List):
        return kind(value.data, value.attrs)
    return kind(list(map(value.kind, value.data.reshape(-1, 1).copy())), value.attrs)


def _sole_element(item: Value, kind: type[Vector]) -> Any:
    if isinstance(item, Symbol) and kind is Character:
        return item.name
    single = isinstance(item, Atomic) and len(item) == 1
    if kind is Character and not (single and isinstance(item, Character)):
        from rlike.values.deparse import element_text  # deparsing itself coerces

        return element_text(item)
    if isinstance(item, Atomic) and len(item) == 0:
        return kind.na
    if not single:
        raise RError(f"'list' object cannot be coerced to type '{kind.type_name}'")
    return coerce(item, kind).data[0]


def _to_logical(x: Vector) -> Logical:
    if isinstance(x, Character):
        return Logical.of(map(LOGICAL_WORDS.get, x.tolist()))
    return Logical.masked(x.data != 0, x.is_na())


def _to_integer(x: Vector) -> Integer:
    if isinstance(x, Logical):
        return Integer.masked(x.data, x.is_na())
    numbers = as_double(x)
    unfit = ~(np.abs(numbers.data) < MAX_INTEGER + 1)
    if not unfit.any():
        return Integer(numbers.data)
    if (unfit & ~numbers.is_na()).any():
        warn("NAs introduced by coercion to integer range", blame_caller=True)
    return Integer.masked(np.where(unfit, 0, numbers.data), unfit)


def _to_double(x: Vector) -> Double:
    if not isinstance(x, Character):
        is_complete = len(x.data) < _MANY and x.na not in x.data.tolist()  # quicker than numpy
        return Double(x.data) if is_complete else Double.masked(x.data, x.is_na())
    texts = x.tolist()
    if plain := parse_plain_numbers(texts):
        return Double(plain)
    numbers = map_distinct(lambda text: NA_REAL if text is None else parse_number(text), texts)
    if None in numbers:
        warn("NAs introduced by coercion", blame_caller=True)
        return Double.of(numbers)
    return Double(numbers)


def _integer_texts(numbers: Array) -> Array:
    return np.fromiter(map(str, numbers.tolist()), object, len(numbers))


def _double_texts(numbers: Array) -> Array:
    scipen = option("scipen", 0)
    spell = partial(number_text, digits=15, scipen=scipen)
    if len(numbers) < _MANY or scipen < 0:
        return np.array(with_decimal_mark(map_distinct(spell, numbers.tolist())), object)
    texts = np.empty(len(numbers), object)
    fixed = (np.abs(numbers) >= ALWAYS_FIXED[0]) & (np.abs(numbers) < ALWAYS_FIXED[1])
    texts[fixed] = with_decimal_mark(map_distinct("%.15g".__mod__, numbers[fixed].tolist()))
    texts[~fixed] = with_decimal_mark(map_distinct(spell, numbers[~fixed].tolist()))
    return texts


def _to_character(x: Vector) -> Character:
    if isinstance(x, Logical):
        return Character.masked(np.array(["FALSE", "TRUE"], object)[x.data & 1], x.is_na())
    if isinstance(x, Integer):
        if len(x) < _MANY:
            return Character([None if number is None else str(number) for number in x.tolist()])
        return Character.masked(map_by_table(_integer_texts, x.data), x.is_na())
    return Character.masked(_double_texts(x.data), x.is_na() & ~as_double(x).is_nan())


_CONVERTERS: dict[type[Vector], Callable[[Vector], Vector]] = {
    Logical: _to_logical,
    Integer: _to_integer,
    Double: _to_double,
    Character: _to_character,
}
