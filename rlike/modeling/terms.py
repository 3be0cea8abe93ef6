"""A formula's variables and terms, and the R object that records them."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rlike.modeling.algebra import expand, replace_dot
from rlike.modeling.formulas import (
    as_formula,
    code_label,
    column_name,
    environment_of,
    is_dot,
    joined,
    make_formula,
    response_of,
)
from rlike.values import (
    NULL,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    RError,
    Symbol,
    Value,
    as_integer,
    box,
)
from rlike.values.language import is_call_to, rewrite, walk

Term = tuple[int, ...]
"""The variables that a term multiplies, as positions in `Terms.variables`."""


class Terms(NamedTuple):
    formula: Call
    """With any `.` spelled out."""
    variables: Sequence[Value]
    """The code of each variable. The response, if there is one, is the first."""
    terms: Sequence[Term]
    intercept: bool
    predvars: Sequence[Value] | None = None
    """The variables as new data must compute them: `scale(x)` with the training mean."""
    data_classes: Character | None = None
    """The kind of each variable in training, such as "numeric" or "factor", by name."""

    @property
    def response(self) -> Value | None:
        return response_of(self.formula)

    @property
    def env(self) -> Environment:
        return environment_of(self.formula)

    @property
    def names(self) -> list[str]:
        """Each variable's column name in a model frame."""
        return list(map(column_name, self.variables))

    @property
    def labels(self) -> list[str]:
        """Each term's label, such as "age:gender"."""
        labels = list(map(code_label, self.variables))
        return [":".join(labels[i] for i in term) for term in self.terms]

    @property
    def keys(self) -> list[frozenset[str]]:
        """Each term as a set of names, to match terms across formulas: `a:b` is `b:a`."""
        names = self.names
        return [frozenset(names[i] for i in term) for term in self.terms]

    @property
    def offsets(self) -> list[int]:
        return [i for i, variable in enumerate(self.variables) if is_call_to(variable, "offset")]

    @property
    def predictors(self) -> list[int]:
        """The variables that some term uses, which in `y ~ . - id` leaves out `id`."""
        return sorted({i for term in self.terms for i in term})

    def contrasted(self) -> list[list[bool]]:
        """For each variable of each term, whether as a factor it would lose a level.

        It does when an earlier term covers the rest of its own: in `a + a:b`, the `b` of `a:b`
        loses one because `a` is there, and the `a` keeps all because `b` is not.
        """
        earlier: set[frozenset[int]] = {frozenset()}
        flags = []
        for term in self.terms:
            whole = frozenset(term)
            rests = (whole - {variable} for variable in term)
            flags.append([r in earlier or any(map(r.issubset, earlier)) for r in rests])
            earlier.add(whole)
        return flags

    def coding(self, factors: Container[str]) -> list[list[bool]]:
        """As `contrasted`, but with no intercept the first factor keeps its levels, to make one."""
        flags, names = self.contrasted(), self.names
        for term, own in zip(self.terms, flags, strict=True) if not self.intercept else ():
            for place, variable in enumerate(term):
                if names[variable] in factors:
                    own[place] = False
                    return flags
        return flags

    def droppable(self) -> list[int]:
        """The terms that no interaction contains."""
        sets = list(map(frozenset, self.terms))
        return [i for i, term in enumerate(sets) if not any(term < other for other in sets)]

    def addable(self, scope: Value) -> list[str]:
        """The terms of `scope` that these lack, less interactions whose parts they lack too."""
        upper, present = terms_of(update_formula(self.formula, scope)), set(self.keys)
        offered = zip(upper.keys, upper.labels, strict=True)
        new = {key: label for key, label in offered if key not in present}
        return [label for key, label in new.items() if not any(other < key for other in new)]

    def simplified(self, kept: Iterable[int] | None = None) -> Call:
        """The formula as a plain sum of its terms, or of those at the `kept` positions."""
        terms = self.terms if kept is None else [self.terms[i] for i in kept]
        parts = [joined(":", (self.variables[i] for i in term)) for term in terms]
        parts = [Call("(", [part]) if is_call_to(part, "|", "||") else part for part in parts]
        parts += [self.variables[i] for i in self.offsets]
        total = joined("+", parts or [Double([1])])
        if not self.intercept:
            total = Call("-", [total, Double([1])])
        return make_formula(self.response, total, self.env)

    def without_response(self) -> Terms:
        if self.response is None:
            return self
        return self._replace(
            formula=make_formula(None, self.formula.args[-1], self.env),
            variables=self.variables[1:],
            terms=[tuple(i - 1 for i in term if i) for term in self.terms],
            predvars=self.predvars and self.predvars[1:],
        )

    def to_r(self) -> Call:
        offsets, labels = self.offsets, Character(self.labels)
        attrs = {
            "variables": Call("list", self.variables),
            "offset": Integer(np.add(offsets, 1)) if offsets else None,
            "factors": self._factors(labels),
            "term.labels": labels,
            "order": Integer([len(term) for term in self.terms]),
            "intercept": box(int(self.intercept)),
            "response": box(int(self.response is not None)),
            "class": Character(["terms", "formula"]),
            ".Environment": self.env,
            "predvars": None if self.predvars is None else Call("list", self.predvars),
            "dataClasses": self.data_classes,
        }
        return self.formula.with_attrs({k: v for k, v in attrs.items() if v is not None})

    def _factors(self, labels: Character) -> Integer:
        if not self.terms:
            return Integer([])
        table = np.zeros((len(self.variables), len(self.terms)), np.int64, order="F")
        for column, (term, flags) in enumerate(zip(self.terms, self.contrasted(), strict=True)):
            for variable, contrasted in zip(term, flags, strict=True):
                table[variable, column] = 1 if contrasted else 2
        return Integer.from_array(table, list(map(code_label, self.variables)), labels)

    @classmethod
    def from_r(cls, value: Value) -> Terms:
        variables, factors = value.attr("variables"), value.attr("factors")
        if not (isinstance(value, Call) and isinstance(variables, Call) and factors):
            hint = "Give a fitted model, such as m after m <- lm(y ~ x, data = d)."
            raise RError("invalid terms object", hint=hint)
        table = as_integer(factors)
        predvars, classes = value.attr("predvars"), value.attr("dataClasses")
        return cls(
            make_formula(response_of(value), value.args[-1], value.attr(".Environment")),
            variables.args,
            [tuple(column.nonzero()[0].tolist()) for column in table.array.T] if table.dim else [],
            as_integer(value.attr("intercept") or NULL).tolist() != [0],
            predvars.args if isinstance(predvars, Call) else None,
            classes if isinstance(classes, Character) else None,
        )


def terms_of(formula: Value, data: Value | None = None, *, keep_order: bool = False) -> Terms:
    """Expand a formula. A `.` stands for the columns of `data` that the response does not use."""
    formula = as_formula(formula)
    if formula.inherits("terms"):
        return Terms.from_r(formula)
    response, predictors = response_of(formula), formula.args[-1]
    if _has_dot(predictors):
        predictors = replace_dot(predictors, lambda: _other_columns(data, response))
        formula = make_formula(response, predictors, formula.attr(".Environment"))
    variables, terms, intercept = expand(response, predictors)
    expanded = Terms(formula, variables, terms, intercept)
    offsets = set(expanded.offsets)
    terms = [term for term in terms if offsets.isdisjoint(term)]
    return expanded._replace(terms=terms if keep_order else sorted(terms, key=len))


def _other_columns(data: Value | None, response: Value | None) -> list[Value]:
    if not isinstance(data, List):
        hint = "The . stands for the other columns of a table. Pass one as data =."
        raise RError("'.' in formula and no 'data' argument", hint=hint)
    used = {n.name for n in walk(response or NULL) if isinstance(n, Symbol)}
    names = [name for name in data.names or [] if name not in used]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise RError(f"duplicated name '{twice}' in data frame using '.'")
    return [Symbol(name) for name in names]


def update_formula(old: Value, new: Value) -> Call:
    """As `update`: on each side of `new`, a `.` stands for that side of `old`."""
    old, new = as_formula(old), as_formula(new)
    response, previous = response_of(new), response_of(old)
    if previous is not None:
        response = _with_dot_as(response, previous) if response else previous
    response, kept = None if response is NULL else response, old.args[-1]
    predictors = replace_dot(new.args[-1], lambda: [Call("(", [kept])])
    if _has_dot(predictors):  # inside a call, as in `~ log(.)`
        predictors = _with_dot_as(predictors, kept)
    return terms_of(make_formula(response, predictors, old.attr(".Environment"))).simplified()


def _with_dot_as(code: Value, replacement: Value) -> Value:
    return rewrite(code, lambda node: replacement if is_dot(node) else None)


def _has_dot(code: Value) -> bool:
    return any(map(is_dot, walk(code)))
