"""The model frame: a formula's variables, evaluated on the rows that a model will use."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rlike.modeling.formulas import as_formula
from rlike.modeling.terms import Terms, terms_of
from rlike.modeling.variables import as_model_data, evaluate_columns, scope_of, with_training
from rlike.runtime import as_function, call, current, evaluate, note
from rlike.runtime.builtins import Builtin
from rlike.values import (
    NULL,
    Array,
    Call,
    Character,
    List,
    Logical,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_double,
    box,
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
from rlike.values.language import name_of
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
        return self._column(self.response_name)

    @property
    def response_name(self) -> str:
        return next(iter(self.columns), "")

    @property
    def predictors(self) -> dict[str, Vector]:
        """The variables that the terms use, not encoded: what a tree or naive Bayes wants."""
        names = self.terms.names
        return {names[i]: self._column(names[i]) for i in self.terms.predictors}

    def _column(self, name: str) -> Vector:
        if name not in self.columns:
            raise RError("model frame and formula mismatch", hint=f"There is no column {name}.")
        return self.columns[name]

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
        return self._holding(take_rows(self._table(), positions))

    def _holding(self, table: Value) -> ModelFrame:
        return ModelFrame.of_table(table, self.terms)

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
    if data is None and is_frame(formula):
        data = formula
    elif data is None and isinstance(formula, List) and (kept := formula.get("model")):
        return ModelFrame.from_r(kept)  # a fitted model stands for its formula and its rows
    formula, data = as_formula(formula), as_model_data(data)
    terms = terms_of(formula, data)
    scope = scope_of(data, terms.env)
    code = dict(zip(terms.names, terms.predvars or terms.variables, strict=True))
    for name, promise in (("(weights)", weights), ("(offset)", offset)):
        if promise is not None:
            code[name] = promise.expr
    columns = evaluate_columns(code, scope)
    frame = ModelFrame(with_training(terms, columns), columns, _row_names(data, terms, columns))
    _mention_powers(formula)
    if subset is not None and (chosen := evaluate(subset.expr, scope)) is not NULL:
        _mention_stray_predictor(subset, chosen, data)
        frame = frame._holding(call("[", frame._table(), chosen, True, drop=False))
    frame = apply_na_action(frame, na_action)
    if drop_unused:
        trimmed = {name: _without_unused(name, x) for name, x in frame.columns.items()}
        frame = frame._replace(columns=trimmed)
    return frame


def _mention_stray_predictor(subset: Promise, chosen: Value, data: Value | None) -> None:
    """In `lm(y ~ a, b, data = d)`, R takes `b` for the subset."""
    name = subset.expr.name if isinstance(subset.expr, Symbol) else None
    if name and isinstance(data, List) and data.get(name) and not isinstance(chosen, Logical):
        note(f"After a comma, {name} is taken for row numbers. Join predictors with +.")


def _mention_powers(formula: Call) -> None:
    pending = [formula.args[-1]]
    while pending:
        term = pending.pop()
        if not isinstance(term, Call):
            continue
        if term.name in ("+", "*"):
            pending += term.args
        elif term.name == "^" and name_of(term.args[0]) not in (None, "."):
            power = deparse_line(term)
            note(f"In a formula, {power} is no power and adds nothing. Write I({power}).")


def _row_names(data: Value | None, terms: Terms, columns: Mapping[str, Vector]) -> Vector:
    first = next(iter(columns.values()), None)
    if data and is_frame(data) and (first is None or row_count(first) == row_count(data)):
        return row_names(data)
    if first is None:
        return AutomaticRowNames(0)
    labels = first.axis_labels(0) if first.dim else first.names_vector
    return labels if labels and terms.response else AutomaticRowNames(row_count(first))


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
    given = box(action or session.options.get("na.action") or "na.fail")
    name = given.name if isinstance(given, Builtin) else name_of(given)
    if name == "na.pass":
        return frame
    if name in ("na.omit", "na.exclude"):
        return frame._holding(without_incomplete_rows(frame._table(), name.removeprefix("na.")))
    kept = call(as_function(given, session.env), frame._table())
    if not isinstance(kept, List) or kept.names != list(frame.columns):
        raise RError("invalid result from na.action", hint="Use na.omit, na.exclude or na.fail.")
    return frame._holding(kept)
