"""The recipe of an `lm` or a `glm`: terms, their weighted sum, and the inverse of the link."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from itertools import product

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Double,
    Encoding,
    Logical,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_list,
    call_of,
    contrast_matrix,
    deparse_line,
    evaluate,
    rewrite,
    special,
    unfactor,
)
from rlike_homework.calculator.expressions import (
    Cell,
    Constant,
    Expression,
    Operation,
    added,
    equal,
    multiplied,
)
from rlike_homework.calculator.recipe import Recipe, agrees
from rlike_homework.calculator.translation import Translator, Untranslatable, refusal
from rlike_homework.subject import FACTOR_MAKERS, Subject, column_in

_INVERSE_LINKS: Mapping[str, tuple[str, str, Callable[[Array], Array]]] = {
    "probit": (
        "Probability = NORM.S.DIST(sum)",
        "_xlfn.NORM.S.DIST({0},TRUE)",  # a file spells newer functions with this prefix
        lambda s: special.ndtr(s),
    ),
    "cloglog": (
        "Probability = 1 - exp(-exp(sum))",
        "1-EXP(-EXP(MAX(-700,MIN(6,{0}))))",
        lambda s: -np.expm1(-np.exp(s)),
    ),
    "cauchit": (
        "Probability = 1/2 + atan(sum) / π",
        "0.5+ATAN({0})/PI()",
        lambda s: 0.5 + np.arctan(s) / math.pi,
    ),
    "log": ("exp(sum)", "EXP({0})", np.exp),
    "inverse": ("1 / sum", "1/{0}", np.reciprocal),
    "sqrt": ("Sum squared", "{0}^2", np.square),
    "1/mu^2": ("1 / sqrt(sum)", "1/SQRT({0})", lambda s: s**-0.5),
}
_TITLES = {"identity": "Linear regression", "logit": "Logit model", "probit": "Probit model"}


def regression_recipe(subject: Subject) -> Recipe:
    model = subject.fitted.value
    coefficients = model.field("coefficients", Double)
    if coefficients.dim:
        raise Unsupported("a calculator takes a model of one response")
    family = as_list(model.get("family") or NULL)
    link = as_character(family.get("link") or Character(["identity"])).data[0]
    encoding = Encoding.of_model(model)
    title = _TITLES.get(link, f"Regression with the {link} link")
    recipe = Recipe(subject, title, deparse_line(encoding.terms.formula.with_attrs({})))
    design = _Design(recipe, encoding)
    # An aliased term has NA for its coefficient, and adds nothing.
    weights = np.nan_to_num(coefficients.data).tolist()
    terms = [*zip(coefficients.names or [], weights, design.columns(), strict=True)]
    terms += [(label, 1.0, offset) for label, offset in design.offsets()]
    total = recipe.weighted_sum("Equation", ("Term", "Coefficient"), terms)
    opposite = subject.level is not None and subject.level != subject.fitted.levels[-1]
    recipe.finish(_response(recipe, total, link), opposite=opposite)
    sample = recipe.training_sample()
    if not agrees(recipe.prediction, recipe.results(sample), subject.predict(sample)):
        raise Unsupported(f"this {subject.fitted.kind.title} cannot be written as Excel formulas")
    return recipe


def _response(recipe: Recipe, total: Cell, link: str) -> Cell:
    if link == "identity":
        return total
    if link == "logit":
        return recipe.logistic(total, "Probability")
    if link not in _INVERSE_LINKS:
        raise Unsupported(f"the link '{link}' cannot be written as an Excel formula")
    label, template, compute = _INVERSE_LINKS[link]
    return recipe.step(label, Operation(template, compute, total))


class _Design:
    """An expression for each column of the design matrix."""

    def __init__(self, recipe: Recipe, encoding: Encoding) -> None:
        self._recipe = recipe
        self._encoding = encoding
        self._terms = encoding.terms
        self._code = self._terms.predvars or self._terms.variables
        self._translator = Translator(recipe.inputs, self._terms.env)

    def columns(self) -> list[Expression]:
        """Each term is checked on the training rows, so that a wrong one is refused by name."""
        sample = self._recipe.training_sample()
        actual = self._encoding.encode(self._recipe.subject.new_data(sample))
        results, owners = self._recipe.results(sample), np.array(actual.assign)
        columns: list[Expression] = [Constant(1)] * self._terms.intercept
        terms = zip(self._terms.labels, self._codings(), strict=True)
        for number, (label, term) in enumerate(terms, start=1):
            expected = actual.x[:, owners == number].T
            try:
                blocks = [self._block(variable, contrasted) for variable, contrasted in term]
            except Untranslatable:
                raise refusal(f"the term {label}") from None
            # The first variable of an interaction varies fastest.
            found = [multiplied(picks[::-1]) for picks in product(*reversed(blocks))]
            pairs = zip(found, expected, strict=False)
            if len(found) != len(expected) or not all(agrees(f, results, x) for f, x in pairs):
                raise refusal(f"the term {label}")
            columns += found
        return columns

    def offsets(self) -> Iterator[tuple[str, Expression]]:
        if argument := call_of(self._recipe.subject.fitted.value).argument("offset"):
            raise Unsupported(
                f"a calculator cannot take the argument offset = {deparse_line(argument)}",
                hint=f"Add offset({deparse_line(argument)}) to the formula instead.",
            )
        for code in (self._code[position] for position in self._terms.offsets):
            try:
                yield deparse_line(code), self._translator.number(code)
            except Untranslatable:
                raise refusal(f"the term {deparse_line(code)}") from None

    def _codings(self) -> Iterator[list[tuple[int, bool]]]:
        """Each term's variables, and whether as a factor each one loses a level."""
        lacks_constant = not self._terms.intercept
        for term, flags in zip(self._terms.terms, self._terms.contrasted(), strict=True):
            coding = []
            for variable, contrasted in zip(term, flags, strict=True):
                coding.append((variable, contrasted and not lacks_constant))
                lacks_constant &= self._terms.names[variable] not in self._encoding.contrasts
            yield coding

    def _block(self, variable: int, contrasted: bool) -> list[Expression]:
        name, code = self._terms.names[variable], self._code[variable]
        if name not in self._encoding.contrasts:
            return self._translator.columns(code)
        levels = list(self._encoding.xlevels.get(name, ["FALSE", "TRUE"]))
        dummies = self._dummies(code, levels)
        if not contrasted:
            return dummies
        matrix = contrast_matrix(self._encoding.contrasts[name], levels).array
        return [
            added([d if w == 1 else d * w for d, w in zip(dummies, column, strict=True) if w])
            for column in matrix.T.tolist()
        ]

    def _dummies(self, code: Value, levels: list[str]) -> list[Expression]:
        """1 or 0 for each level. The training rows show what `factor(x, labels = ...)` does."""
        inner = code
        while isinstance(inner, Call) and inner.name in FACTOR_MAKERS and inner.args:
            inner = inner.args[0]
        source = self._translator.expression(inner)
        if source.is_text and inner is code:
            return [equal(source, Constant(level)) for level in levels]
        labels = as_character(self._in_training(code)).data
        values = self._in_training(inner)
        if column_in(inner) is None and not isinstance(values, Character | Logical):
            raise Untranslatable  # a new case might compute a level that training never saw
        return [
            added(
                [
                    equal(source, Constant(x))
                    for x in np.unique(values.data[labels == level]).tolist()
                ]
            )
            for level in levels
        ]

    def _in_training(self, code: Value) -> Vector:
        data = self._recipe.subject.fitted.data
        filled_in = rewrite(code, lambda node: data.get(column_in(node) or ""))
        value = evaluate(filled_in, self._terms.env)
        assert isinstance(value, Vector)
        return unfactor(value)
