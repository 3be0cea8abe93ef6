"""The model frame: a formula's variables, evaluated on the rows that a model will use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rlike.modeling.formulas import as_formula, free_names
from rlike.modeling.terms import Terms, terms_of
from rlike.runtime import as_function, call, current, evaluate, note
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_double,
    closest,
    is_factor,
    is_frame,
    make_frame,
    row_count,
    row_labels,
    warn,
)
from rlike.values.deparse import deparse_line
from rlike.values.factors import drop_unused_levels, level_counts
from rlike.values.frames import AutomaticRowNames, row_names, take_rows
from rlike.values.language import is_call_to, name_of, span_of
from rlike.values.missing import without_incomplete_rows


class ModelFrame(NamedTuple):
    terms: Terms
    columns: Mapping[str, Vector]
    """The variables by name, in order, and then any "(weights)" and "(offset)"."""
    row_names: Vector
    na_action: Value | None = None
    """The rows dropped for missing values. Keep it in the model as `na.action`."""

    @property
    def size(self) -> int:
        return len(self.row_names)

    @property
    def rows(self) -> Character:
        """The names for fitted values and residuals, which cost nothing until they are read."""
        return row_labels(make_frame({}, self.row_names))

    @property
    def response(self) -> Vector:
        if self.terms.response is None:
            raise RError("the formula has no response", hint="Put the outcome left of the ~.")
        return next(iter(self.columns.values()))

    @property
    def response_name(self) -> str:
        return next(iter(self.columns))

    @property
    def predictors(self) -> dict[str, Vector]:
        """The variables that the terms use, not encoded: what a tree or naive Bayes wants."""
        names = self.terms.names
        return {names[i]: self.columns[names[i]] for i in self.terms.predictors}

    @property
    def weights(self) -> Array | None:
        weights = self.columns.get("(weights)")
        if weights is None:
            return None
        if isinstance(weights, Character | Logical) or is_factor(weights):
            raise RError("'weights' must be a numeric vector")
        return as_double(weights).data

    @property
    def offset(self) -> Array | None:
        """The sum of the `offset()` terms and the `offset` argument."""
        names = [*(self.terms.names[i] for i in self.terms.offsets), "(offset)"]
        parts = [as_double(self.columns[name]).data for name in names if name in self.columns]
        return sum(parts[1:], parts[0]) if parts else None

    def take(self, positions: Array) -> ModelFrame:
        """The rows at these positions, counted from 0."""
        return ModelFrame.of_table(take_rows(self._table(), positions), self.terms)

    def _table(self) -> List:
        return make_frame(self.columns, self.row_names)

    def to_r(self, terms: Value | None = None) -> List:
        """As a data frame. Pass the R form of the terms if it is already made."""
        table = self._table()
        attrs = {
            **table.keeping("names"),
            "terms": terms or self.terms.to_r(),
            **table.keeping("row.names"),
            **table.keeping("class"),
        }
        return table.with_attrs(attrs).with_attr("na.action", self.na_action)

    @classmethod
    def from_r(cls, table: Value) -> ModelFrame:
        return cls.of_table(table, Terms.from_r(table.attr("terms") or NULL))

    @classmethod
    def of_table(cls, table: Value, terms: Terms) -> ModelFrame:
        items = table.items() if isinstance(table, List) else []
        columns = {name: column for name, column in items if isinstance(column, Vector)}
        return cls(terms, columns, row_names(table), table.attr("na.action"))


def model_frame(
    formula: Value,
    data: Value | None = None,
    *,
    subset: Promise | None = None,
    weights: Promise | None = None,
    offset: Promise | None = None,
    na_action: Value | str | None = None,
    drop_unused: bool = True,
) -> ModelFrame:
    """Evaluate a formula's variables among the columns of `data`, as every model first does.

    `subset`, `weights` and `offset` may use those columns too. `na_action` is an R function or
    its name, such as "na.pass", and by default drops the incomplete rows.
    """
    data = formula if data is None and is_frame(formula) else data
    formula, data = as_formula(formula), as_model_data(data)
    terms = terms_of(formula, data)
    scope = scope_of(data, terms.env)
    code = dict(zip(terms.names, terms.predvars or terms.variables, strict=True))
    for name, promise in (("(weights)", weights), ("(offset)", offset)):
        if promise is not None:
            code[name] = promise.expr
    columns = evaluate_columns(code, scope)
    frame = ModelFrame(_with_training(terms, columns), columns, _row_names(data, terms, columns))
    chosen = NULL if subset is None else evaluate(subset.expr, scope)
    _mention_slips(formula, subset, chosen, data)
    if chosen is not NULL:
        frame = ModelFrame.of_table(
            call("[", frame._table(), chosen, True, drop=False), frame.terms
        )
    frame = apply_na_action(frame, na_action)
    if drop_unused:
        trimmed = {name: _without_unused(name, x) for name, x in frame.columns.items()}
        frame = frame._replace(columns=trimmed)
    return frame


def _mention_slips(
    formula: Call, subset: Promise | None, chosen: Value, data: List | Environment | None
) -> None:
    """Formulas that R accepts, but does not read as they were meant."""
    name = subset.expr.name if subset and isinstance(subset.expr, Symbol) else None
    if name and isinstance(data, List) and data.get(name) and not isinstance(chosen, Logical):
        note(f"After a comma, {name} is taken for row numbers. Join predictors with +.")
    terms = [formula.args[-1]]
    while terms:
        term = terms.pop()
        if isinstance(term, Call) and term.name in ("+", "*"):
            terms += term.args
        elif (
            isinstance(term, Call) and term.name == "^" and name_of(term.args[0]) not in (None, ".")
        ):
            power = deparse_line(term)
            note(f"In a formula, {power} is no power and adds nothing. Write I({power}).")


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
        if not isinstance(value, Atomic):
            message = f"invalid type ({value.type_name}) for variable '{name}'"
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


def _row_names(data: Value | None, terms: Terms, columns: Mapping[str, Vector]) -> Vector:
    first = next(iter(columns.values()), None)
    if data and is_frame(data) and (first is None or row_count(first) == row_count(data)):
        return row_names(data)
    if first is None:
        return AutomaticRowNames(0)
    labels = first.axis_labels(0) if first.dim else first.names_vector
    return labels if labels and terms.response else AutomaticRowNames(row_count(first))


def data_class(column: Vector) -> str:
    """The kind of a variable, which new data must share."""
    if is_factor(column):
        return "ordered" if column.inherits("ordered") else "factor"
    if not isinstance(column, Double | Integer):
        return column.type_name
    if column.dim and len(column.dim) == 2:
        return f"nmatrix.{column.dim[1]}"
    return "other" if {"Date", "POSIXct", "difftime"} & set(column.classes) else "numeric"


def _with_training(terms: Terms, columns: Mapping[str, Vector]) -> Terms:
    predvars = terms.predvars or list(map(_repeatable, terms.variables, columns.values()))
    classes = Character.named({name: data_class(column) for name, column in columns.items()})
    return terms._replace(predvars=predvars, data_classes=classes)


def _repeatable(code: Value, column: Vector) -> Value:
    """Code that gives new data what `poly` or `scale` learnt from the training data."""
    if not isinstance(code, Call) or not is_call_to(code, *_LEARNT):
        return code
    found = {arg: column.attr(attribute) for arg, attribute in _LEARNT[code.name or ""].items()}
    learnt = {arg: value for arg, value in found.items() if value is not None}
    if code.name == "scale":
        return Call.of("scale", code.argument("x") or code.args[0], **_UNSCALED | learnt)
    given = [(n, arg) for n, arg in zip(code.names, code.args, strict=True) if n not in learnt]
    names, args = zip(*given, *learnt.items(), strict=True)
    return Call(code.function, args, names)


_LEARNT = {
    "poly": {"coefs": "coefs"},
    "scale": {"center": "scaled:center", "scale": "scaled:scale"},
}
_UNSCALED: dict[str, Value] = {"center": Logical([False]), "scale": Logical([False])}


def _without_unused(name: str, column: Vector) -> Vector:
    if not is_factor(column):
        return column
    if level_counts(column).all():
        return column
    if "contrasts" in column.attrs:
        warn(f"contrasts dropped from factor {name} due to missing levels")
    return drop_unused_levels(column)


def apply_na_action(frame: ModelFrame, action: Value | str | None) -> ModelFrame:
    session = current()
    action = action or session.options.get("na.action") or "na.fail"
    name = action.data[0] if isinstance(action, Character) else getattr(action, "name", action)
    if name == "na.pass":
        return frame
    if name not in ("na.omit", "na.exclude"):
        function = as_function(
            Character([action]) if isinstance(action, str) else action, session.env
        )
        return ModelFrame.of_table(call(function, frame._table()), frame.terms)
    complete = without_incomplete_rows(frame._table(), str(name).removeprefix("na."))
    return ModelFrame.of_table(complete, frame.terms)
