"""R's values to and from the `rdata` library's tree, which it reads and writes in R's format.

Importing rdata takes half a second, and the library's index imports every module, so each
function here imports what it needs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

from rlike.runtime import current, evaluate
from rlike.syntax import parse_expression
from rlike.values import (
    MISSING,
    NA_INTEGER,
    NULL,
    Call,
    Character,
    Double,
    Environment,
    Expression,
    Function,
    Integer,
    List,
    Logical,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_integer,
)
from rlike.values.attributes import set_attribute
from rlike.values.frames import AutomaticRowNames

if TYPE_CHECKING:
    from rdata.parser import RObject

_KINDS: dict[str, type[Vector]] = {
    "LGL": Logical,
    "INT": Integer,
    "REAL": Double,
    "STR": Character,
    "VEC": List,
    "EXPR": Expression,
}
_TYPES = {kind: name for name, kind in _KINDS.items()}
_IN_WORDS = {
    "CPLX": "complex numbers",
    "ENV": "an environment",
    "NAMESPACE": "a package's function",
    "BUILTIN": "a package's function",
    "SPECIAL": "a package's function",
    "S4": "an S4 object",
}
_NESTED_FUNCTION = "a package's function, or one made inside another function"
_LATIN1, _UTF8, _ASCII = 1 << 2, 1 << 3, 1 << 6
_VERSIONS = (3, 0x040500, 0x030500)  # the format, the R that wrote it, and the oldest R to read it

Pairs = Iterable[tuple[str | None, Value]]


def deserialize(data: bytes) -> Value:
    """The value in an uncompressed file. A workspace comes as a named list."""
    from rdata.parser import parse_data

    # The library's own expansion of compact vectors drops the end of 10:1.
    suffix = ".rda" if data.startswith(b"RD") else ".rds"
    return _read(parse_data(data, expand_altrep=False, extension=suffix).object)


def _read(node: RObject) -> Value:
    node = node.referenced_object or node
    kind = node.info.type.name
    if kind == "ALTREP":
        description, state, attributes = node.value
        return _with_attributes(_expanded(_name(description.value[0]), state), attributes)
    return _with_attributes(_read_bare(kind, node), node.attributes)


def _read_bare(kind: str, node: RObject) -> Value:
    match kind:
        case "NIL" | "NILVALUE":
            return NULL
        case "LGL" | "INT" | "REAL":
            return _KINDS[kind].masked(np.ma.getdata(node.value), np.ma.getmaskarray(node.value))
        case "STR":
            return Character([_text(item) for item in node.value])
        case "VEC" | "EXPR":
            return _KINDS[kind]([_read(item) for item in node.value])
        case "SYM":
            return Symbol(_name(node))
        case "MISSINGARG":
            return MISSING
        case "GLOBALENV" | "BASEENV":
            return _top_level(node)
        case "LIST":
            return _read_as_list(node)
        case "LANG":
            return _read_call(Call.from_list(_read_as_list(node)))
        case "CLO" if node.tag is not None:
            code = _read_call(Call("function", map(_read, node.value)))
            return evaluate(code, _top_level(node.tag))
        case "BCODE":
            return _read(node.value[1][0])  # the first constant is the code as it was written
    raise Unsupported(f"rlike cannot load {_IN_WORDS.get(kind, f'a value of type {kind}')}")


def _top_level(node: RObject) -> Environment:
    if node.info.type.name not in ("GLOBALENV", "BASEENV"):
        raise Unsupported(f"rlike cannot load {_NESTED_FUNCTION}")
    return current().globals if node.info.type.name == "GLOBALENV" else current().base


def _read_as_list(node: RObject) -> List:
    names, items = zip(*_links(node), strict=True)
    return List.of(map(_read, items), names if any(names) else None)


def _read_call(call: Call) -> Call:
    if call.name != "function":
        return call
    formals, body, *_ = call.args
    return Call("function", [List([]) if formals is NULL else formals, body])


def _links(node: RObject | None) -> Iterator[tuple[str, RObject]]:
    """The names and items of a linked list."""
    while node is not None and node.info.type.name in ("LIST", "LANG"):
        tagged = node.tag is not None and node.tag.info.type.name in ("SYM", "REF")
        yield _name(node.tag) if node.tag and tagged else "", node.value[0]
        node = node.value[1]


def _name(symbol: RObject) -> str:
    return _text((symbol.referenced_object or symbol).value) or ""


def _text(node: RObject) -> str | None:
    if node.value is None:
        return None
    return str(node.value, "cp1252" if node.info.gp & _LATIN1 else "utf-8", "replace")


def _expanded(form: str, state: RObject) -> Value:
    """A vector that R stored as a recipe."""
    if form.startswith("compact_"):
        length, start, step = state.value
        return (Integer if form == "compact_intseq" else Double)(start + step * np.arange(length))
    if form == "deferred_string":
        return as_character(_read(state.value[0])).bare()
    if form.startswith("wrap_"):
        return _read(state.value[0])
    raise Unsupported(f"rlike cannot load a vector stored as '{form}'")


def _with_attributes(value: Value, attributes: RObject | None) -> Value:
    for name, item in _links(attributes):
        if name == ".Environment":
            value = value.with_attr(name, current().globals)
        elif name == "row.names":
            value = set_attribute(value, name, _read(item))
        elif name not in ("srcref", "srcfile", "wholeSrcref", ".internal.selfref"):
            value = value.with_attr(name, _read(item))
    return value


def serialize(value: Value) -> bytes:
    """The uncompressed contents of an .rds file."""
    return _unparse(_write(value))


def serialize_workspace(objects: Pairs) -> bytes:
    """The uncompressed contents of an .RData file."""
    return b"RDX3\n" + _unparse(_pairlist(objects))


def _unparse(root: RObject) -> bytes:
    from rdata.parser import RData, RExtraInfo, RVersions
    from rdata.unparser._unparser import pack_r_object_info
    from rdata.unparser._xdr import UnparserXDR

    class Writer(UnparserXDR):
        """Adds the types, needed by formulas and functions, that the library only reads."""

        def unparse_r_object(self, obj: RObject) -> None:
            if obj.info.type.name not in ("GLOBALENV", "BASEENV", "MISSINGARG", "CLO"):
                return super().unparse_r_object(obj)
            self.unparse_int(pack_r_object_info(obj.info))
            for part in filter(None, [obj.attributes, obj.tag, *(obj.value or ())]):
                self.unparse_r_object(part)
            return None

    with BytesIO() as file:
        Writer(file).unparse_r_data(RData(RVersions(*_VERSIONS), RExtraInfo("UTF-8"), root))
        return file.getvalue()


def _node(
    kind: str,
    content: Any = None,
    owner: Value = NULL,
    *,
    tag: RObject | None = None,
    flags: int = 0,
) -> RObject:
    """`owner` supplies the attributes."""
    from rdata.parser import RObject, RObjectInfo, RObjectType

    attributes = _pairlist(_stored_attributes(owner)) if owner.attrs else None
    classed = "class" in owner.attrs
    info = RObjectInfo(RObjectType[kind], classed, bool(attributes), bool(tag), flags, 0)
    return RObject(info, content, attributes, tag)


def _stored_attributes(value: Value) -> Pairs:
    for name, item in value.attrs.items():
        if isinstance(item, AutomaticRowNames) and len(item):
            item = Integer([NA_INTEGER, -len(item)])
        yield name, current().globals if name == ".Environment" else item


def _write(value: Value) -> RObject:
    if value is NULL or value is MISSING:
        return _node("NILVALUE" if value is NULL else "MISSINGARG")
    top_levels = current().globals, current().base
    if value in top_levels:
        return _node("GLOBALENV" if value is current().globals else "BASEENV")
    if isinstance(value, List) and value.inherits("family"):
        value = _with_parts_as_code(value)
    if isinstance(value, Vector):
        return _node(_TYPES[value.kind], _elements(value), value)
    if isinstance(value, Symbol):
        return _node("SYM", _characters(value.name))
    if isinstance(value, Call):
        return _node("LANG", (_write(value.function), _arguments(value)), value)
    if isinstance(value, Function) and value.body is not None and value.env in top_levels:
        parts = _pairlist(value.formals.items()), _write(value.body)
        return _node("CLO", parts, value, tag=_write(value.env))
    if isinstance(value, Environment):
        raise Unsupported("rlike cannot save an environment")
    raise Unsupported(f"rlike cannot save {_NESTED_FUNCTION}")


def _with_parts_as_code(family: List) -> List:
    """A family's functions are Python, so save R code that fetches each when it is called."""
    name, link = (family.field(part, Character).data[0] for part in ("family", "link"))
    if current().catalogue.export("stats", name) is None or not link.isalpha():
        return family
    recipe = f'function(...) stats::{name}(link = "{link}")$'
    built_in = (part for part, x in family.items() if isinstance(x, Function) and x.body is None)
    code = {part: parse_expression(f"{recipe}{part}(...)", spans=False) for part in built_in}
    return family.updated({part: evaluate(x, current().base) for part, x in code.items()})


def _arguments(call: Call) -> RObject:
    if call.name == "function" and isinstance(formals := call.args[0], List):
        body_and_source = _pairlist([(None, call.args[1]), (None, NULL)])
        return _node("LIST", (_pairlist(formals.items()), body_and_source))
    return _pairlist(zip(call.names, call.args, strict=True))


def _elements(x: Vector) -> Any:
    if isinstance(x, Character):
        nodes = {text: _characters(text) for text in set(x.tolist())}
        return [nodes[text] for text in x.tolist()]
    if isinstance(x, List):
        return [_write(item) for item in x.tolist()]
    return x.data if isinstance(x, Double) else as_integer(x).data.astype(np.int32)


def _characters(text: str | None) -> RObject:
    if text is None:
        return _node("CHAR")
    return _node("CHAR", text.encode(), flags=_ASCII if text.isascii() else _UTF8)


def _pairlist(pairs: Pairs) -> RObject:
    rest = _node("NILVALUE")
    for name, value in reversed(list(pairs)):
        rest = _node("LIST", (_write(value), rest), tag=_write(Symbol(name)) if name else None)
    return rest
