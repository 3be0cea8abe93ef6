"""Which terms may enter or leave a model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rlike.plugin.api import (
    NULL,
    Call,
    Character,
    Environment,
    List,
    RError,
    Terms,
    Value,
    as_list,
    call,
    call_of,
    evaluate,
    terms_of,
    update_formula,
    with_arguments,
)


def model_terms(model: Value) -> Terms:
    if not isinstance(model, List) or not model.classes or model.inherits("data.frame"):
        hint = "Give a fitted model, such as m after m <- lm(y ~ ., data = d)."
        raise RError("no terms component nor attribute", hint=hint)
    return terms_of(call("terms", model))


def refitted(model: List, formula: Call, env: Environment) -> List:
    """The model's own call, run again with another formula."""
    return as_list(evaluate(with_arguments(call_of(model), {"formula": formula}), env))


def formula_from(start: str, labels: Iterable[str]) -> Character:
    """The text of a formula that adds terms to "." or to "1"."""
    return Character([" + ".join([f"~ {start}", *map(str, labels)])])


def changed(terms: Terms, change: str) -> Call:
    """The formula after a change such as "- age"."""
    return update_formula(terms.formula, Character([f"~ . {change}"]))


class Scope(NamedTuple):
    """The smallest and the largest model to consider. Without `upper`, nothing enters."""

    lower: Terms | None
    upper: Terms | None

    @classmethod
    def of(cls, scope: Value | None, terms: Terms) -> Scope:
        def bound(given: Value | None) -> Terms | None:
            if given is None or given is NULL:
                return None
            return terms_of(update_formula(terms.formula, given))

        if scope is None:
            return cls(None, terms)
        if not isinstance(scope, List):
            return cls(None, bound(scope))
        if scope.classes:
            raise RError(
                "'scope' must be a formula, or a list of 'lower' and 'upper'",
                hint="To search up to a fitted model, write scope = formula(full).",
            )
        return cls(bound(scope.get("lower")), bound(scope.get("upper")))

    def require_around(self, terms: Terms) -> None:
        if self.lower is not None:
            _require_within(self.lower, terms, "lower", "The starting model must contain it.")
        if self.upper is not None:
            _require_within(terms, self.upper, "upper", "Write scope = ~ . + more to add to it.")

    def droppable(self, terms: Terms) -> list[str]:
        fixed, keys, labels = self.lower.keys if self.lower else [], terms.keys, terms.labels
        return [labels[i] for i in terms.droppable() if keys[i] not in fixed]


def _require_within(inner: Terms, outer: Terms, side: str, hint: str) -> None:
    allowed = set(outer.keys)
    pairs = zip(inner.keys, inner.labels, strict=True)
    if strays := [f"‘{label}’" for key, label in pairs if key not in allowed]:
        named = f"term{'s' * (len(strays) > 1)} {', '.join(strays)}"
        raise RError(f"{side} scope has {named} not included in model", hint=hint)
