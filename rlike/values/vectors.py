"""R's vectors: a flat numpy array, a marker for NA, and attributes.

| R type    | Class     | dtype   | NA                                     |
|-----------|-----------|---------|----------------------------------------|
| logical   | Logical   | int8    | NA_LOGICAL                             |
| integer   | Integer   | int64   | NA_INTEGER                             |
| double    | Double    | float64 | NA_REAL, a NaN with R's own bit pattern |
| character | Character | object  | None                                   |
| list      | List      | object  | none; a gap holds NULL                 |

A matrix is a vector in column order with a `dim` attribute.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Final, Self, TypeVar, cast

import numpy as np
from numpy import empty
from numpy.typing import NDArray

from rlike.values import nesting
from rlike.values.base import NO_ATTRIBUTES, Attributes, Value
from rlike.values.errors import RError
from rlike.values.memory import require_memory

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Names = Sequence[str | None]
V = TypeVar("V", bound=Value)

NA_LOGICAL: Final = -128
NA_INTEGER: Final = -(2**31)
MAX_INTEGER: Final = 2**31 - 1
_NA_PAYLOAD: Final = 1954
NA_REAL: Final[float] = struct.unpack("<d", struct.pack("<Q", 0x7FF8 << 48 | _NA_PAYLOAD))[0]


def is_na_real(number: float) -> bool:
    """True for NA and false for NaN, which R prints differently."""
    return number != number and struct.unpack("<II", struct.pack("<d", number))[0] == _NA_PAYLOAD


class Vector(Value):
    """The base of NULL, the atomic vectors and lists. Never write into `data`: it is shared."""

    __slots__ = ("data",)

    kind: ClassVar[type[Vector]]
    """The plain class for this R type. Compare this, since `type(x)` may be a lazy subclass."""
    rank: ClassVar[int]
    """When types mix, the highest rank wins."""
    dtype: ClassVar[np.dtype[Any]]
    na: ClassVar[Any]

    data: Array

    def __init__(self, data: Array | Sequence[Any], attrs: Attributes = NO_ATTRIBUTES) -> None:
        self.data = np.asarray(data, self.dtype)
        self.attrs = attrs

    @classmethod
    def _plain(cls, data: Array, attrs: Attributes = NO_ATTRIBUTES) -> Self:
        """Lets `x.from_array(...)` and the like work when `x` is of a lazy subclass."""
        return cast(Self, cls.kind(data, attrs))

    @classmethod
    def of(cls, items: Iterable[Any], names: Names | None = None) -> Self:
        """Build from Python values, where None stands for NA."""
        return cls([cls.na if item is None else item for item in items]).with_names(names)

    @classmethod
    def named(cls, items: Mapping[str, Any]) -> Self:
        return cls.of(items.values(), list(items))

    @classmethod
    def all_na(cls, length: int) -> Self:
        require_memory(length)
        return cls._plain(np.full(length, cls.na, cls.dtype))

    @classmethod
    def masked(cls, data: Array, missing: Mask, attrs: Attributes = NO_ATTRIBUTES) -> Self:
        """Build from an array, with NA wherever `missing` is true."""
        if np.count_nonzero(missing):
            data = data.astype(cls.dtype)
            data[missing] = cls.na
        return cls._plain(data, attrs)

    @classmethod
    def from_array(cls, array: Array, *labels: Names | Character | None) -> Self:
        """Build a matrix or array from numpy's, with the labels of each axis."""
        shaped = cls._plain(array.ravel(order="F"), {"dim": Integer(array.shape)})
        return shaped.with_dimnames(*labels) if labels else shaped

    def like(self, data: Array | Sequence[Any], attrs: Attributes = NO_ATTRIBUTES) -> Self:
        """Another vector of the same R type."""
        return cast(Self, self.kind(data, attrs))

    def with_attrs(self, attrs: Attributes) -> Self:
        return self.like(self.data, attrs)

    def bare(self) -> Self:
        return self.with_attrs(NO_ATTRIBUTES) if self.attrs else self

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        shown = self.like(self.data[:8]).tolist()
        more = f" of {len(self)}" if len(self) > len(shown) else ""
        return f"<{self.type_name} {shown}{more} {' '.join(self.attrs)}".rstrip() + ">"

    def is_na(self) -> Mask:
        """As `is.na`, so NaN counts."""
        missing: Mask = self.data == self.na
        return missing

    def has_na(self) -> bool:
        return bool(np.count_nonzero(self.is_na()))  # quicker than any() on a few elements

    def tolist(self) -> list[Any]:
        """The elements as Python values, with None for NA. A Double keeps its NaNs."""
        items: list[Any] = self.data.tolist()
        return items

    def item(self, position: int) -> Value:
        """As `x[[position + 1]]`, without attributes."""
        return self.like([self.data[position]])

    @property
    def names_vector(self) -> Character | None:
        found = self.attrs.get("names")
        if found is None and "dimnames" in self.attrs and len(self.attrs["dim"]) == 1:
            return self.axis_labels(0)
        return cast("Character | None", found)

    @property
    def names(self) -> list[str] | None:
        """The names as a Python list; a name that is NA, which is rare, is None."""
        found = self.names_vector
        return None if found is None else found.tolist()

    def with_names(self, names: Names | Character | None) -> Self:
        if names is None or isinstance(names, Character):
            return self.with_attr("names", names)
        return self.with_attr("names", Character(names))

    @property
    def dim(self) -> tuple[int, ...] | None:
        found = self.attrs.get("dim")
        return None if found is None else tuple(cast(Integer, found).data.tolist())

    @property
    def is_matrix(self) -> bool:
        return "dim" in self.attrs and len(self.attrs["dim"]) == 2

    @property
    def array(self) -> Array:
        """A view of the data in the shape of `dim`."""
        dim = self.dim
        return self.data if dim is None else self.data.reshape(dim, order="F")

    @property
    def dimnames(self) -> List | None:
        return cast("List | None", self.attrs.get("dimnames"))

    def axis_labels(self, axis: int) -> Character | None:
        """A matrix's row names (axis 0) or column names (axis 1)."""
        dimnames = self.attrs.get("dimnames")
        labels = dimnames.data[axis] if isinstance(dimnames, List) else None
        return labels if isinstance(labels, Character) else None

    @property
    def axis_titles(self) -> list[str] | None:
        """The names of the axes themselves, as a table has."""
        return None if self.dimnames is None else self.dimnames.names

    def with_dimnames(self, *labels: Names | Character | None, axes: Names | None = None) -> Self:
        """Label each axis; `axes` names the axes themselves, as in a table."""
        if axes is None and all(axis is None for axis in labels):
            return self.without("dimnames")
        vectors = [
            NULL if x is None or len(x) == 0 else x if isinstance(x, Character) else Character(x)
            for x in labels
        ]
        return self.with_attr("dimnames", List(vectors).with_names(axes))


class Null(Vector):
    """NULL, of which there is one. It passes for an empty vector."""

    __slots__ = ()
    type_name, rank, dtype, na = "NULL", 0, np.dtype(np.int8), NA_LOGICAL

    def like(self, data: Array | Sequence[Any], attrs: Attributes = NO_ATTRIBUTES) -> Self:
        return self


NULL: Final = Null([])


class Logical(Vector):
    __slots__ = ()
    type_name, rank, dtype, na = "logical", 1, np.dtype(np.int8), NA_LOGICAL

    def is_true(self) -> Mask:
        return cast(Mask, self.data == 1)

    def tolist(self) -> list[Any]:
        return [None if flag == NA_LOGICAL else bool(flag) for flag in self.data.tolist()]


class Integer(Vector):
    __slots__ = ()
    type_name, rank, dtype, na = "integer", 2, np.dtype(np.int64), NA_INTEGER

    def tolist(self) -> list[Any]:
        numbers: list[Any] = self.data.tolist()
        if NA_INTEGER in numbers:
            return [None if number == NA_INTEGER else number for number in numbers]
        return numbers


class Double(Vector):
    __slots__ = ()
    type_name, rank, dtype, na = "double", 3, np.dtype(np.float64), NA_REAL

    def is_na(self) -> Mask:
        missing: Mask = np.isnan(self.data)
        return missing

    def is_nan(self) -> Mask:
        """As `is.nan`, so NA does not count."""
        payload = self.data.view(np.uint64) & np.uint64(0xFFFFFFFF)
        return cast(Mask, np.isnan(self.data) & (payload != _NA_PAYLOAD))


class Character(Vector):
    __slots__ = ()
    type_name, rank, dtype, na = "character", 4, np.dtype(object), None

    def is_na(self) -> Mask:
        return cast(Mask, np.equal(self.data, _NONE))

    def spelled(self) -> list[str]:
        """The strings as `paste` writes them, with "NA" for a missing one."""
        texts = self.tolist()
        return texts if all(texts) else ["NA" if text is None else text for text in texts]


_NONE = np.array(None, dtype=object)


class List(Vector):
    """A list. Its elements are always `Value`s; `List.of` and `List.named` wrap Python's."""

    __slots__ = ("depth",)
    type_name, rank, dtype, na = "list", 5, np.dtype(object), NULL

    depth: int
    """How deeply it is nested. Unset, or 0, until `nesting` asks."""

    def __init__(self, data: Array | Sequence[Any], attrs: Attributes = NO_ATTRIBUTES) -> None:
        # np.asarray would ask each element whether it is an array itself, which is slow.
        is_array = isinstance(data, np.ndarray)
        if nesting.IS_NEEDED and not is_array:
            nesting.keep_the_deep(data)
        self.data = np.asarray(data, object) if is_array else np.fromiter(data, object, len(data))
        self.attrs = attrs

    @classmethod
    def of(cls, items: Iterable[Any], names: Names | None = None) -> Self:
        return cls([box(item) for item in items]).with_names(names)

    def is_na(self) -> Mask:
        if scalars := self.scalars():
            return scalars.is_na()
        flags = [isinstance(x, Atomic) and len(x) == 1 and x.has_na() for x in self.data]
        return np.array(flags, bool)

    def scalars(self) -> Vector | None:
        """The elements as one bare vector, if each is a single value and all are of one type."""
        items = self.data.tolist()
        kinds = set(map(type, items))
        if len(kinds) != 1 or not kinds <= ATOMIC_KINDS:
            return None
        try:
            return cast(Vector, kinds.pop()([x.data.item() for x in items]))
        except ValueError:  # one of them is longer, or empty
            return None

    def item(self, position: int) -> Value:
        return cast(Value, self.data[position])

    def items(self) -> list[tuple[str, Value]]:
        """Each element with its name, which is "" when it has none."""
        return list(zip(self.names or [""] * len(self), self.tolist(), strict=True))

    def get(self, name: str) -> Value | None:
        """The first element of exactly this name."""
        names = self.names or []
        return self.item(names.index(name)) if name in names else None

    def field(self, name: str, expected: type[V]) -> V:
        """A component that must be there, such as a model's coefficients."""
        found = self.get(name)
        if not isinstance(found, expected):
            raise RError(f"component '{name}' is missing or has the wrong type")
        return found

    def updated(self, fields: Mapping[str, Any]) -> Self:
        """Replace or append elements by name."""
        names, values = self.names or [""] * len(self), self.tolist()
        for name, value in fields.items():
            if name in names:
                values[names.index(name)] = box(value)
            else:
                names.append(name)
                values.append(box(value))
        return self.like(values, {**self.attrs, "names": Character(names)})


class Expression(List):
    __slots__ = ()
    type_name, rank = "expression", 6


for _kind in (Null, Logical, Integer, Double, Character, List, Expression):
    _kind.kind = _kind

Atomic = Logical | Integer | Double | Character
Numeric = Logical | Integer | Double
Scalar = bool | int | float | str


def axis_count(x: Value) -> int:
    """The length of the `dim` attribute: 0 for a plain vector or a data frame, 2 for a matrix."""
    return len(x.attrs.get("dim", NULL))


class Numerals(Character):
    """Whole numbers as text, spelled out on first use.

    A model's residuals are named by row, and most of a million such names are never read.
    """

    __slots__ = ("_text", "numbers")

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers
        self._text: Array | None = None
        self.attrs = NO_ATTRIBUTES

    @property
    def data(self) -> Array:  # type: ignore[override]
        if self._text is None:
            self._text = np.array(list(map(str, self.numbers.tolist())), object)
        return self._text

    def __len__(self) -> int:
        return len(self.numbers)


SCALAR_KINDS: Final[dict[type, type[Vector]]] = {
    bool: Logical,
    int: Integer,
    float: Double,
    str: Character,
}
ATOMIC_KINDS: Final = frozenset(SCALAR_KINDS.values())
NUMBERS: Final = frozenset((bool, int, float))


def box(item: object) -> Value:
    """A Python scalar as a vector of length one, and None as NULL. A Value passes through."""
    kind = SCALAR_KINDS.get(type(item))
    if kind is None:
        return item if isinstance(item, Value) else _box_other(item)
    if type(item) is int and not -MAX_INTEGER <= item <= MAX_INTEGER:
        kind = Double
    vector = object.__new__(kind)  # half the time of kind([item]), which loops would feel
    vector.data = data = empty(1, kind.dtype)
    data[0] = item
    vector.attrs = NO_ATTRIBUTES
    return vector


def _box_other(item: object) -> Value:
    if item is None:
        return NULL
    for plain, relatives in ((bool, np.bool_), (int, np.integer), (float, float), (str, str)):
        if isinstance(item, (plain, relatives)):
            return box(plain(item))
    raise TypeError(f"a {type(item).__name__} is not an R value")


def unbox(value: Value | Scalar) -> Value | Scalar:
    """A plain vector of length one as a Python scalar. Only a Double's NA has such a form."""
    x: Any = value
    if type(x) not in ATOMIC_KINDS or x.attrs or len(x.data) != 1:
        return value
    item: Scalar = x.data.item()
    if item == x.na:
        return value
    return bool(item) if type(x) is Logical else item


def unboxed_items(x: Vector) -> list[Value | Scalar]:
    """The elements in the form that the evaluator is quickest with."""
    if isinstance(x, List):
        return list(map(unbox, x.tolist()))
    if isinstance(x, Double) or not x.has_na():
        return x.tolist()
    missing = x.all_na(1)
    return [missing if item is None else item for item in x.tolist()]
