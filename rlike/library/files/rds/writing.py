"""From a value to the bytes of a file that R can read."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rlike.library.files.rds import (
    HAS_ATTRIBUTES,
    HAS_CLASS,
    HAS_TAG,
    IS_ASCII,
    IS_UTF8,
    NA_LENGTH,
    TYPE_BITS,
    VECTORS,
    Type,
)
from rlike.library.files.rds.families import portable
from rlike.runtime import current
from rlike.values import (
    MISSING,
    NA_INTEGER,
    NULL,
    Call,
    Character,
    Double,
    Environment,
    Function,
    Integer,
    List,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_integer,
)
from rlike.values.environment import EMPTY_ENVIRONMENT
from rlike.values.frames import AutomaticRowNames

_FORMAT, _WRITTEN_BY, _OLDEST_READER = 3, 0x040500, 0x030500
_HEADER = b"X\n" + struct.pack(">4i5s", _FORMAT, _WRITTEN_BY, _OLDEST_READER, 5, b"UTF-8")
_TYPES = {kind: code for code, kind in VECTORS.items()}
_ASCII_STRING, _UTF8_STRING = Type.STRING | IS_ASCII, Type.STRING | IS_UTF8
_pack_two = struct.Struct(">ii").pack

Pairs = Iterable[tuple[str | None, Value]]


def serialize(value: Value) -> bytes:
    """The uncompressed contents of an .rds file."""
    writer = _Writer()
    writer.value(value)
    return b"".join([_HEADER, *writer.pieces])


def serialize_workspace(objects: Pairs) -> bytes:
    """The uncompressed contents of an .RData file."""
    writer = _Writer()
    writer.pairs(objects)
    return b"".join([b"RDX3\n", _HEADER, *writer.pieces])


class _Writer:
    def __init__(self) -> None:
        self.pieces: list[bytes] = []
        self._numbers: dict[str | Environment, int] = {}
        self._singletons: dict[Value, Type] = {
            NULL: Type.NULL,
            MISSING: Type.MISSING,
            EMPTY_ENVIRONMENT: Type.EMPTY_ENVIRONMENT,
            current().globals: Type.GLOBAL_ENVIRONMENT,
            current().base: Type.BASE_ENVIRONMENT,
        }

    def value(self, value: Value) -> None:
        match portable(value):
            case singleton if singleton in self._singletons:
                self._integer(self._singletons[singleton])
            case Vector() as vector:
                self._vector(vector)
            case Symbol(name=name):
                self._symbol(name)
            case Call() as code:
                self._call(code)
            case Environment() as env:
                self._environment(env)
            case Function(body=Value() as body, env=Environment() as env) as function:
                self._flags(Type.CLOSURE | HAS_TAG, function)
                self._attributes(function)
                self.value(env)
                self.pairs(function.formals.items())
                self.value(body)
            case _:
                raise Unsupported("rlike cannot save a package's function")

    def pairs(self, pairs: Pairs) -> None:
        """A linked list."""
        for name, value in pairs:
            self._integer(Type.PAIRLIST | HAS_TAG * bool(name))
            if name:
                self._symbol(name)
            self.value(value)
        self.value(NULL)

    def _integer(self, number: int) -> None:
        self.pieces.append(number.to_bytes(4, signed=True))

    def _flags(self, flags: int, owner: Value) -> None:
        self._integer(flags | HAS_ATTRIBUTES * bool(owner.attrs) | HAS_CLASS * bool(owner.classes))

    def _attributes(self, owner: Value) -> None:
        if owner.attrs:
            self.pairs(_stored_attributes(owner))

    def _vector(self, x: Vector) -> None:
        self._flags(_TYPES[x.kind], x)
        self._integer(len(x))
        if isinstance(x, List):
            for item in x.tolist():
                self.value(item)
        elif isinstance(x, Character):
            self.pieces += map(_string, x.tolist())
        elif isinstance(x, Double):
            self.pieces.append(x.data.astype(">f8").tobytes())
        else:
            self.pieces.append(as_integer(x).data.astype(">i4").tobytes())
        self._attributes(x)

    def _call(self, code: Call) -> None:
        self._flags(Type.CALL, code)
        self._attributes(code)
        self.value(code.function)
        if code.name == "function" and isinstance(formals := code.args[0], List):
            self._integer(Type.PAIRLIST)
            self.pairs(formals.items())
            self.pairs([(None, code.args[1]), (None, NULL)])  # the body, and no source text
        else:
            self.pairs(zip(code.names, code.args, strict=True))

    def _symbol(self, name: str) -> None:
        if not self._referred_back(name):
            self._integer(Type.SYMBOL)
            self.pieces.append(_string(name))

    def _environment(self, env: Environment) -> None:
        if self._referred_back(env):
            return
        self._integer(Type.ENVIRONMENT)
        self._integer(0)  # it is not locked
        self.value(EMPTY_ENVIRONMENT if env.parent is None else env.parent)
        self.pairs(_variables(env))
        self.value(NULL)  # it has no hash table
        self.pairs(_stored_attributes(env))

    def _referred_back(self, key: str | Environment) -> bool:
        """Write the number of something already written, or else give it the next number."""
        if key in self._numbers:
            self._integer(self._numbers[key] << TYPE_BITS | Type.REFERENCE)
            return True
        self._numbers[key] = len(self._numbers) + 1
        return False


def _string(text: str | None) -> bytes:
    if text is None:
        return _pack_two(Type.STRING, NA_LENGTH)
    data = text.encode()
    return _pack_two(_ASCII_STRING if text.isascii() else _UTF8_STRING, len(data)) + data


def _variables(env: Environment) -> Iterator[tuple[str, Value]]:
    """Arguments are worked out now. One that is missing, or fails, is left out."""
    for name in env.names():
        value = None
        with suppress(RError), current().conditions.unobserved():
            value = env.get(name) if name != "..." else None
        if value is not None:
            yield name, value


def _stored_attributes(value: Value) -> Pairs:
    for name, item in value.attrs.items():
        if isinstance(item, AutomaticRowNames) and len(item):
            item = Integer([NA_INTEGER, -len(item)])
        # A formula's own environment would bring along all the data that it can see.
        yield name, current().globals if name == ".Environment" else item
