"""Predictors that move together: variance inflation (Fox and Monette, 1992), and exact aliases."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    RError,
    Style,
    Terms,
    Value,
    align,
    as_double,
    builtin,
    call,
    make_frame,
    message,
    note,
    training_design,
    value_lines,
    warn,
    write_lines,
)
from rlike_regression.estimates import correlation_of
from rlike_regression.layout import formula_lines
from rlike_regression.model import regression

R_PACKAGE = "car"

_HIGH = 10


@builtin('vif(mod, ..., type = c("terms", "predictor"))', generic=True)
def vif(mod: List, type_: Literal["terms", "predictor"]) -> Value:
    """How far each predictor's variance is inflated by its correlation with the others.

    1 means not at all, and above 10 is commonly taken as a problem. With factors, each term gets a
    generalised VIF, whose last column is comparable with the square root of an ordinary one.
    With interactions, `type = "predictor"` takes each variable together with those it is in.

    Example:
    vif(lm(Price ~ Age_08_04 + KM + HP + Weight, data = ToyotaCorolla))
    """
    design = training_design(mod)
    terms = design.encoding.terms
    _require_estimable(as_double(call("coef", mod)))
    if len(terms.terms) < 2:
        raise RError("model contains fewer than 2 terms", hint="A VIF needs other predictors.")
    if type_ == "predictor" and mod.inherits("glm"):
        warn("type = 'predictor' is available only for linear models; type = 'terms' will be used")
        type_ = "terms"
    has_interactions = any(len(term) > 1 for term in terms.terms)
    if type_ == "terms" and has_interactions:
        message(
            "there are higher-order terms (interactions) in this model\n"
            "consider setting type = 'predictor'; see ?vif\n"
        )
    if not terms.intercept:
        warn("No intercept: vifs may not be sensible.")
    first = int(terms.intercept)
    correlation = correlation_of(as_double(call("vcov", mod)).array[first:, first:])
    owners = np.array(design.assign[first:]) - 1
    if type_ == "predictor" and has_interactions:
        return _by_predictor(terms, correlation, owners)
    factors = _inflations(correlation, [owners == i for i in range(len(terms.terms))])
    df = np.bincount(owners)
    _explain(terms, factors ** (1 / df), np.abs(correlation), owners)
    if (df == 1).all():
        return Double(factors).with_names(terms.labels)
    table = np.column_stack([factors, df, factors ** (0.5 / df)])
    return Double.from_array(table, terms.labels, ["GVIF", "Df", "GVIF^(1/(2*Df))"])


def _by_predictor(terms: Terms, correlation: Array, owners: Array) -> List:
    message("GVIFs computed for predictors\n")
    names, blocks, df, partners, others = terms.names, [], [], [], []
    for variable in terms.predictors:
        linked = {other for term in terms.terms if variable in term for other in term}
        own = np.array([linked.issuperset(term) for term in terms.terms])[owners]
        blocks.append(own)
        df.append(own.sum())
        partners.append(", ".join(names[i] for i in sorted(linked - {variable})))
        others.append(", ".join(names[i] for i in terms.predictors if i not in linked))
    factors = _inflations(correlation, blocks)
    columns = {
        "GVIF": Double(factors),
        "Df": Double(df),
        "GVIF^(1/(2*Df))": Double(np.power(factors, 0.5 / np.array(df))),
        "Interacts With": Character([text or "--  " for text in partners]),
        "Other Predictors": Character([text or "--  " for text in others]),
    }
    return make_frame(columns, Character([names[i] for i in terms.predictors]))


def _require_estimable(coefficients: Double) -> None:
    if coefficients.has_na():
        name = (coefficients.names or [])[int(coefficients.is_na().argmax())]
        hint = (
            f"{name} is an exact combination of other predictors, so its VIF is infinite. Drop it."
        )
        raise RError("there are aliased coefficients in the model", hint=hint)


def _inflations(correlation: Array, blocks: list[Array]) -> Array:
    """For each block of columns, its determinant times that of the same block of the inverse."""
    both = np.array([correlation, np.linalg.inv(correlation)])
    logs = [np.linalg.slogdet(both[:, own][:, :, own])[1].sum() for own in blocks]
    return np.asarray(np.exp(logs))


def _explain(terms: Terms, factors: Array, closeness: Array, owners: Array) -> None:
    """Name the terms above 10, and what each goes with."""
    labels, high = terms.labels, np.flatnonzero(factors > _HIGH).tolist()
    interacting = {variable for term in terms.terms if len(term) > 1 for variable in term}
    built_in = [i for i in high if interacting.issuperset(terms.terms[i])]
    if built_in:
        note(
            f"The VIF is above 10 for {', '.join(labels[i] for i in built_in)}. An interaction"
            " inflates its own VIF and those of its parts, harmlessly. Judge collinearity from the"
            " model without interactions, or centre the variables."
        )
    pairs: dict[frozenset[int], str] = {}
    for i in sorted(set(high).difference(built_in)):
        partner = owners[(closeness[owners == i].max(axis=0) * (owners != i)).argmax()]
        pairs.setdefault(frozenset((i, partner)), f"{labels[i]} goes with {labels[partner]}")
    if pairs:
        note(
            f"A VIF above 10 means that predictors move together: {'; '.join(pairs.values())}."
            " Their separate effects are poorly measured, so consider dropping or combining some."
        )


@builtin("alias(object, ...)", package="stats", generic=True)
def alias(object_: List) -> List:
    """Show each coefficient that is NA as a combination of the other columns.

    Example:
        alias(lm(mpg ~ wt + I(2 * wt), mtcars))
    """
    model = regression(object_)
    parts: dict[str, Value] = {"Model": model.encoding.terms.formula}
    if len(model.aliased):
        names = [model.names[j] for j in model.aliased]
        parts["Complete"] = Double.from_array(model.alias_recipes().T, names, model.kept_names)
    return List.named(parts).with_class("alias")


@builtin("print.alias(x, ...)", package="stats")
def print_alias(x: List) -> Invisible:
    """Show how the aliased columns depend on the others."""
    lines = ["Model :", *formula_lines(x.get("Model") or NULL), ""]
    table = x.get("Complete")
    if isinstance(table, Double):
        texts = np.array([_fraction(weight) for weight in table.data.tolist()], object)
        cells = Character(align(texts.tolist(), "right"), table.attrs)
        lines += ["Complete :", *value_lines(cells, Style(quote=False)), ""]
    write_lines(lines)
    return Invisible(x)


def _fraction(weight: float) -> str:
    from fractions import Fraction

    return str(Fraction(weight).limit_denominator(2000))
