"""Evaluating a formula's variables, and recording what new data must repeat."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rlike.modeling.formulas import free_names
from rlike.modeling.terms import Terms
from rlike.runtime import call, evaluate
from rlike.values import (
    NULL,
    Atomic,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    RError,
    Symbol,
    Value,
    Vector,
    closest,
    is_factor,
    is_frame,
    row_count,
)
from rlike.values.language import name_of, span_of

_SPLINE = {name: name for name in ("degree", "knots", "Boundary.knots", "intercept")}
_LEARNT = {
    "poly": {"coefs": "coefs"},
    "scale": {"center": "scaled:center", "scale": "scaled:scale"},
    "bs": _SPLINE,
    "ns": {name: name for name in _SPLINE if name != "degree"},
}
"""For each function that learns from its data: its arguments, and the attributes that hold them."""
_UNSCALED: dict[str, Value] = {"center": Logical([False]), "scale": Logical([False])}


def as_model_data(data: Value | None, argument: str = "data") -> List | Environment | None:
    if data is None or data is NULL:
        return None
    if isinstance(data, List | Environment):
        return data
    if isinstance(data, Vector) and "class" in data.attrs:
        return as_model_data(call("as.data.frame", data))
    if "dim" in data.attrs:
        message = "'data' must be a data.frame, not a matrix or an array"
        raise RError(message, hint=f"Convert {argument} with as.data.frame().")
    hint = f"{argument} must be a table, such as data.frame(x = 3), and its name takes no quotes."
    raise RError("'data' must be a data.frame, environment, or list", hint=hint)


def scope_of(data: List | Environment | None, enclosure: Environment) -> Environment:
    return Environment.from_list(data, enclosure) if isinstance(data, List) else data or enclosure


def evaluate_columns(code: Mapping[str, Value], scope: Environment) -> dict[str, Vector]:
    columns: dict[str, Vector] = {}
    for name, expr in code.items():
        value = _variable(expr, scope)
        if value is NULL and name in ("(weights)", "(offset)"):
            continue
        if not isinstance(value, Atomic) or len(value.dim or ()) > 2:
            kind = "array" if isinstance(value, Atomic) else value.type_name
            message = f"invalid type ({kind}) for variable '{name}'"
            raise RError(message, hint=_type_hint(expr, value, scope), span=span_of(expr))
        first = next(iter(columns), name)
        columns[name] = value
        if row_count(value) != row_count(columns[first]):
            counts = f"{row_count(columns[first])} values, and {name} has {row_count(value)}"
            message = f"variable lengths differ (found for '{name}')"
            raise RError(message, hint=f"{first} has {counts}.", span=span_of(expr))
    return columns


def _variable(expr: Value, scope: Environment) -> Value:
    try:
        return evaluate(expr, scope)
    except RError as error:
        for name in free_names(expr):
            # The usual hint may point to another table's column, which would not help here.
            if error.message == f"object '{name}' not found":
                near = _nearest_column(name, scope.names() if scope.name is None else [])
                error.hint = f"The data have a column named '{near}'." if near else error.hint
        raise


def _nearest_column(name: str, columns: Sequence[str]) -> str | None:
    longer = (column for column in columns if column.casefold().startswith(name.casefold()))
    return closest(name, columns) or next(longer, None)


def _type_hint(expr: Value, value: Value, scope: Environment) -> str | None:
    if is_frame(value):
        return "This is a whole table. Name its columns one by one, or write y ~ . with data =."
    candidates = scope.names()
    if isinstance(expr, Call) and expr.name == "$":
        table = evaluate(expr.args[0], scope)
        candidates, expr = isinstance(table, List) and table.names or [], expr.args[1]
    if not isinstance(expr, Symbol) or isinstance(value, List):
        return None
    near = _nearest_column(expr.name, candidates)
    return f"There is no column '{expr.name}'." + (f" Did you mean '{near}'?" if near else "")


def data_class(column: Vector) -> str:
    """The kind of a variable, which new data must share."""
    if is_factor(column):
        return "ordered" if column.inherits("ordered") else "factor"
    if not isinstance(column, Double | Integer):
        return column.type_name
    if column.dim and len(column.dim) == 2:
        return f"nmatrix.{column.dim[1]}"
    return "other" if {"Date", "POSIXct", "difftime"} & set(column.classes) else "numeric"


def with_training(terms: Terms, columns: Mapping[str, Vector]) -> Terms:
    predvars = terms.predvars or list(map(_repeatable, terms.variables, columns.values()))
    classes = Character.named({name: data_class(column) for name, column in columns.items()})
    return terms._replace(predvars=predvars, data_classes=classes)


def _repeatable(code: Value, column: Vector) -> Value:
    """Code that gives new data what `poly` or `scale` learnt from the training data."""
    if not isinstance(code, Call) or (name := _function_name(code)) not in _LEARNT or not code.args:
        return code
    found = {arg: column.attr(attribute) for arg, attribute in _LEARNT[name].items()}
    learnt = {arg: value for arg, value in found.items() if value is not None}
    if name == "scale" or column.inherits("basis"):  # what was learnt replaces every setting
        defaults = _UNSCALED if name == "scale" else {}
        return Call.of(code.function, code.argument("x") or code.args[0], **defaults | learnt)
    given = [(n, arg) for n, arg in zip(code.names, code.args, strict=True) if n not in learnt]
    names, args = zip(*given, *learnt.items(), strict=True)
    return Call(code.function, args, names)


def _function_name(code: Call) -> str:
    """With or without its package, as in `splines::ns(x, 3)`."""
    head = code.function
    return name_of(head.args[-1] if isinstance(head, Call) and head.name == "::" else head) or ""
