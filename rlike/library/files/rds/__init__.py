"""R's own format for saved objects, as "Serialization Formats" in R Internals describes it.

Each value starts with a word of flags: its type in the low byte, and whether it has a class,
attributes and a tag. Symbols and environments are written once, and after that by number.
"""

from __future__ import annotations

from enum import IntEnum

from rlike.values import Character, Double, Expression, Integer, List, Logical, Vector


class Type(IntEnum):
    SYMBOL = 1
    PAIRLIST = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    CALL = 6
    SPECIAL = 7
    BUILTIN = 8
    STRING = 9
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    CHARACTER = 16
    DOTS = 17
    LIST = 19
    EXPRESSION = 20
    BYTECODE = 21
    POINTER = 22
    RAW = 24
    S4 = 25
    RECIPE = 238
    PAIRLIST_WITH_ATTRIBUTES = 239
    CALL_WITH_ATTRIBUTES = 240
    BASE_ENVIRONMENT = 241
    EMPTY_ENVIRONMENT = 242
    REPEATED_CODE = 243
    CODE_TO_REPEAT = 244
    PACKAGE = 248
    NAMESPACE = 249
    BASE_NAMESPACE = 250
    MISSING = 251
    UNBOUND = 252
    GLOBAL_ENVIRONMENT = 253
    NULL = 254
    REFERENCE = 255


VECTORS: dict[Type, type[Vector]] = {
    Type.LOGICAL: Logical,
    Type.INTEGER: Integer,
    Type.DOUBLE: Double,
    Type.CHARACTER: Character,
    Type.LIST: List,
    Type.EXPRESSION: Expression,
}

TYPE_BITS = 8
HAS_CLASS, HAS_ATTRIBUTES, HAS_TAG = 1 << 8, 1 << 9, 1 << 10
IS_LATIN1, IS_UTF8, IS_ASCII = 1 << 14, 1 << 15, 1 << 18
NA_LENGTH = -1
"""The length of the string NA."""

OBJECT_STARTS = (b"X\n", b"A\n", b"A\r\n")
WORKSPACE_STARTS = (b"RDX", b"RDA")
