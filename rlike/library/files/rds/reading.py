"""From a saved file's bytes to the value that they hold."""

from __future__ import annotations

from functools import cache, partial
from io import BytesIO

import numpy as np

from rlike.library.files.rds import HAS_ATTRIBUTES, HAS_TAG, TYPE_BITS, VECTORS, Type
from rlike.library.files.rds.families import revived
from rlike.library.files.rds.tokens import BinaryTokens, TextTokens
from rlike.runtime import call, current, evaluate
from rlike.values import (
    MISSING,
    NA_INTEGER,
    NO_ATTRIBUTES,
    NULL,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Promise,
    Symbol,
    Unsupported,
    Value,
    as_character,
    as_double,
    as_list,
)
from rlike.values.attributes import set_attribute
from rlike.values.environment import EMPTY_ENVIRONMENT
from rlike.values.language import name_of
from rlike.values.memory import require_memory

_IN_WORDS = {Type.COMPLEX: "complex numbers", Type.RAW: "raw bytes", Type.S4: "an S4 object"}
_LINKED = (Type.PAIRLIST, Type.CALL, Type.DOTS)
_CALLS = (Type.CALL, Type.CALL_WITH_ATTRIBUTES)
_WITH_ATTRIBUTES = (Type.PAIRLIST_WITH_ATTRIBUTES, Type.CALL_WITH_ATTRIBUTES)
_COMPILED_LINKS = (*_LINKED, *_WITH_ATTRIBUTES, Type.CODE_TO_REPEAT, Type.REPEATED_CODE)
_ONLY_FOR_R = ("srcref", "srcfile", "wholeSrcref")
_FIRST_TO_NAME_ITS_ENCODING = 3

Pairs = list[tuple[str, Value]]


def deserialize(data: bytes) -> Value:
    """The value in an uncompressed file. A workspace comes as a named list."""
    stream = BytesIO(data)
    if data.startswith(b"RD"):
        stream.readline()
    tokens = BinaryTokens(stream) if stream.readline() == b"X\n" else TextTokens(stream)
    version, _writer, _oldest_reader = tokens.integers(3)
    if version >= _FIRST_TO_NAME_ITS_ENCODING:
        tokens.characters(tokens.integer())
    return _Reader(tokens).value()


class _Unevaluated(Value):
    """An argument that its function had not yet used, on its way to an environment."""

    def __init__(self, code: Value, scope: Environment) -> None:
        self.attrs = NO_ATTRIBUTES
        self.promise = Promise(code, scope, partial(evaluate, code))


class _Reader:
    def __init__(self, tokens: BinaryTokens | TextTokens) -> None:
        self._tokens = tokens
        self._numbered: list[Value] = []

    def value(self) -> Value:
        return self._value_with(self._tokens.integer())

    def _value_with(self, flags: int) -> Value:
        kind = _type_in(flags)
        if flags in VECTORS:  # with no attributes, as most elements of a long list are
            return self._vector(kind)
        match kind:
            case Type.REFERENCE:
                return self._numbered[(flags >> TYPE_BITS or self._tokens.integer()) - 1]
            case Type.PAIRLIST | Type.CALL | Type.DOTS:
                attributes = self._attributes(flags)
                return _attributed(_linked(kind, self._pairs(flags)), attributes)
            case Type.CLOSURE | Type.PROMISE:
                attributes = self._attributes(flags)
                return _attributed(self._code_in_scope(flags), attributes)
            case Type.ENVIRONMENT:
                return self._environment()
            case Type.RECIPE:
                description, state, attributes = self.value(), self.value(), self.value()
                return _attributed(_expanded(as_list(description), state), attributes)
        bare = self._vector(kind) if kind in VECTORS else self._other(kind)
        return revived(_attributed(bare, self._attributes(flags)))

    def _attributes(self, flags: int) -> Value:
        return self.value() if flags & HAS_ATTRIBUTES else NULL

    def _vector(self, kind: Type) -> Value:
        count = self._tokens.integer()
        match kind:
            case Type.LOGICAL:
                numbers = self._tokens.integers(count)
                return Logical.masked(numbers != 0, numbers == NA_INTEGER)
            case Type.INTEGER:
                return Integer(self._tokens.integers(count))
            case Type.DOUBLE:
                return Double(self._tokens.doubles(count))
            case Type.CHARACTER:
                return Character(self._tokens.strings(count))
        return VECTORS[kind]([self.value() for _ in range(count)])

    def _other(self, kind: Type) -> Value:
        match kind:
            case Type.NULL:
                return NULL
            case Type.MISSING | Type.UNBOUND:
                return MISSING
            case Type.GLOBAL_ENVIRONMENT:
                return current().globals
            case Type.BASE_ENVIRONMENT | Type.BASE_NAMESPACE:
                return current().base
            case Type.EMPTY_ENVIRONMENT:
                return EMPTY_ENVIRONMENT
            case Type.SYMBOL:
                return self._number(Symbol(self._tokens.strings(1)[0] or "NA"))
            case Type.NAMESPACE | Type.PACKAGE:
                _unused, count = self._tokens.integers(2)
                self._tokens.strings(count)
                return self._number(current().base)
            case Type.BUILTIN | Type.SPECIAL:
                name = self._tokens.characters(self._tokens.integer()).decode()
                return call("get", name, envir=current().base)
            case Type.BYTECODE:
                self._tokens.integer()  # how many pieces of its code repeat
                return self._compiled({})
            case Type.POINTER:  # into the memory of the R that saved it, as a data.table has
                self._number(NULL)
                _protected, _tag = self.value(), self.value()
                return NULL
        raise Unsupported(f"rlike cannot load {_IN_WORDS.get(kind, 'all that this file holds')}")

    def _number(self, value: Value) -> Value:
        self._numbered.append(value)
        return value

    def _pairs(self, flags: int) -> Pairs:
        """The tags and items of a linked list, from its first link's flags on."""
        pairs = []
        while True:
            tag = name_of(self.value()) if flags & HAS_TAG else None
            pairs.append((tag or "", self.value()))
            flags = self._tokens.integer()
            if _type_in(flags) not in _LINKED:
                last = self._value_with(flags)
                return pairs if last is NULL else [*pairs, ("", last)]
            self._attributes(flags)

    def _code_in_scope(self, flags: int) -> Value:
        """A function with its formals and body, or a promise with its value and expression."""
        scope = self.value() if flags & HAS_TAG else NULL
        first, code = self.value(), self.value()
        if _type_in(flags) is Type.CLOSURE:
            return evaluate(_function_call(first, code), _as_scope(scope))
        return _Unevaluated(code, _as_scope(scope)) if first is MISSING else first

    def _environment(self) -> Value:
        env = Environment(None)
        self._number(env)  # before its contents, which may lead back to it
        self._tokens.integer()  # whether it is locked
        env.parent = _as_scope(self.value())
        unhashed, buckets = self.value(), as_list(self.value())
        for variables in (unhashed, *buckets.tolist()):
            for name, value in as_list(variables).items():
                if isinstance(value, _Unevaluated):
                    env.vars[name] = value.promise
                elif value is not MISSING:
                    env.set(name, value)
        return _attributed(env, self.value())

    def _compiled(self, repeated: dict[int, Value]) -> Value:
        """Byte code's first constant is the code as it was written."""
        self.value()  # the instructions
        constants = [self._constant(repeated) for _ in range(self._tokens.integer())]
        return constants[0]

    def _constant(self, repeated: dict[int, Value]) -> Value:
        kind = self._tokens.integer()
        if kind == Type.BYTECODE:
            return self._compiled(repeated)
        if kind == Type.REPEATED_CODE:
            return repeated[self._tokens.integer()]
        if kind == Type.CODE_TO_REPEAT:
            number = self._tokens.integer()
            return repeated.setdefault(number, self._constant(repeated))
        if kind not in _COMPILED_LINKS:
            return self.value()
        attributes = self.value() if kind in _WITH_ATTRIBUTES else NULL
        tag, first, rest = self.value(), self._constant(repeated), self._constant(repeated)
        pairs = [(name_of(tag) or "", first), *as_list(rest).items()]
        return _attributed(_linked(Type(kind), pairs), attributes)


@cache
def _type_in(flags: int) -> Type:
    return Type(flags % (1 << TYPE_BITS))


def _as_scope(value: Value) -> Environment:
    return value if isinstance(value, Environment) else current().base


def _linked(kind: Type, pairs: Pairs) -> Value:
    names = [name for name, _ in pairs]
    items = List.of((item for _, item in pairs), names if any(names) else None)
    if kind not in _CALLS:
        return items
    code = Call.from_list(items)
    return _function_call(*code.args[:2]) if code.name == "function" else code


def _function_call(formals: Value, body: Value) -> Call:
    return Call("function", [as_list(formals), body])


def _attributed(value: Value, attributes: Value) -> Value:
    for name, item in as_list(attributes).items():
        if name == "row.names":
            value = set_attribute(value, name, item)
        elif name not in _ONLY_FOR_R and item is not NULL:
            value = value.with_attr(name, item)
    return value


def _expanded(description: List, state: Value) -> Value:
    """A vector that R stored as the way to make it, such as 1:1000."""
    form = name_of(description.item(0)) or ""
    if form.startswith("compact_"):
        length, start, step = as_double(state).data
        require_memory(length)
        return (Integer if form == "compact_intseq" else Double)(start + step * np.arange(length))
    if form == "deferred_string":
        return as_character(as_list(state).item(0)).bare()
    if form.startswith("wrap_"):
        return as_list(state).item(0)
    raise Unsupported(f"rlike cannot load a vector stored as '{form}'")
