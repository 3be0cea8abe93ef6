"""`anova`: a model's terms added one at a time, or several nested models side by side."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Array,
    Character,
    Dots,
    Integer,
    List,
    Value,
    anova_table,
    builtin,
    chi_square_p,
    deparse_line,
    f_p_value,
    warn,
)
from rlike_regression.layout import formula_lines
from rlike_regression.model import GeneralisedRegression, Regression, regression
from rlike_regression.variance.comparisons import (
    chosen_test,
    differences,
    require_same_size,
    score_statistic,
    warn_if_perfect,
)

_TESTS = ["Rao", "LRT", "Chisq", "F", "Cp"]


class Sources(NamedTuple):
    """The sequential sums of squares of a linear model. The last row is the residuals'."""

    labels: list[str]
    df: Array
    squares: Array

    def columns(self) -> dict[str, Array]:
        with np.errstate(all="ignore"):
            means = self.squares / self.df
            ratios = np.append(means[:-1] / means[-1], np.nan)
        return {
            "Df": self.df,
            "Sum Sq": self.squares,
            "Mean Sq": means,
            "F value": ratios,
            "Pr(>F)": f_p_value(ratios, self.df, self.df[-1]),
        }


def sources_of(model: Regression, intercept: bool = False) -> Sources:
    owners = model.fit.field("assign", Integer).data[model.solution.kept]
    shown = [term for term in np.unique(owners).tolist() if term or intercept]
    labels = [INTERCEPT, *model.encoding.terms.labels]
    df, squares = np.bincount(owners), np.bincount(owners, model.solution.effects**2)
    return Sources(
        [*(labels[term] for term in shown), "Residuals"],
        np.append(df[shown], model.df_residual),
        np.append(squares[shown], model.deviance),
    )


@builtin('anova.lm(object, ..., scale = 0, test = "F")')
def anova_lm(object_: List, dots: Dots, scale: float, test: Value | None) -> List:
    """Test a regression's terms in the order written, or compare nested regressions."""
    model, *others = _comparable([object_, *dots.values])
    if others:
        return _compare_linear([model, *others], scale, chosen_test(test, _TESTS[1:]))
    warn_if_perfect(model, "ANOVA F-tests on an essentially perfect fit are unreliable")
    sources = sources_of(model)
    heading = "Analysis of Variance Table\n", f"Response: {_response(model)}"
    table = anova_table(sources.columns(), sources.labels, *heading)
    return table.updated({"Df": Integer(sources.df)})


def _response(model: Regression) -> str:
    return deparse_line(model.encoding.terms.response or NULL)


def _comparable(fits: Sequence[Value]) -> list[Regression]:
    models = list(map(regression, fits))
    response = _response(models[0])
    if strays := [_response(model) for model in models if _response(model) != response]:
        shown = deparse_line(Character(strays))
        warn(f"models with response ‘{shown}’ removed because response differs from model 1")
    models = [model for model in models if _response(model) == response]
    require_same_size([len(model.fitted) for model in models])
    return models


def _listing(models: Sequence[Regression]) -> tuple[list[str], str]:
    """The row labels, and the heading that says which model each stands for."""
    rows = [str(number) for number in range(1, len(models) + 1)]
    formulas = ("\n".join(formula_lines(model.encoding.terms.formula)) for model in models)
    lines = (f"Model {row:>{len(rows[-1])}}: {f}" for row, f in zip(rows, formulas, strict=True))
    return rows, "\n".join(lines)


class _Ladder(NamedTuple):
    """Models in a row, each to be compared with the one before."""

    df: Array
    deviances: Array

    @classmethod
    def of(cls, models: Sequence[Regression]) -> _Ladder:
        return cls(*np.array([(model.df_residual, model.deviance) for model in models]).T)

    def tests(
        self, test: str, scale: float, scale_df: float, n: int, scores: Array | None = None
    ) -> dict[str, Array]:
        df = differences(self.df)
        gains = (differences(self.deviances) if scores is None else scores) * np.sign(df)
        with np.errstate(all="ignore"):
            if test == "F":
                ratios = np.where(gains >= 0, gains / np.abs(df) / scale, np.nan)
                return {"F": ratios, "Pr(>F)": f_p_value(ratios, np.abs(df), scale_df)}
            if test == "Cp":
                return {"Cp": self.deviances + 2 * scale * (n - self.df)}
            return {} if test == "none" else {"Pr(>Chi)": chi_square_p(gains / scale, np.abs(df))}


def _compare_linear(models: Sequence[Regression], scale: float, test: str) -> List:
    ladder = _Ladder.of(models)
    largest = models[int(ladder.df.argmin())]
    columns = {
        "Res.Df": ladder.df,
        "RSS": ladder.deviances,
        "Df": differences(ladder.df),
        "Sum of Sq": differences(ladder.deviances),
        **ladder.tests(test, scale or largest.dispersion, largest.df_residual, len(largest.fitted)),
    }
    rows, listing = _listing(models)
    return anova_table(columns, rows, "Analysis of Variance Table\n", listing)


@builtin("anova.glm(object, ..., dispersion = NULL, test = NULL)")
def anova_glm(object_: List, dots: Dots, dispersion: float | None, test: Value | None) -> List:
    """Test a model's terms in the order written, or compare nested models, by their deviance."""
    models = _comparable([object_, *dots.values])
    largest = min(models, key=lambda model: model.df_residual)
    scale_df = largest.test_df if dispersion is None else math.inf
    name = chosen_test(test, _TESTS, usual="Chisq" if scale_df == math.inf else "F")
    if name == "F" and scale_df == math.inf:
        what = "fixed dispersion" if dispersion else f"'{largest.family.name}' family"
        warn(f"using F test with a {what} is inappropriate")
    if len(models) > 1:
        ladder, scores = _Ladder.of(models), _scores_between(models) if name == "Rao" else None
        rows, listing = _listing(models)
        heading = ["Analysis of Deviance Table\n", listing]
    else:
        ladder, scores = _terms_in_order(GeneralisedRegression(object_), name == "Rao")
        rows, heading = ["NULL", *largest.encoding.terms.labels], [_sequential_heading(largest)]
    left = {"Resid. Df": ladder.df, "Resid. Dev": ladder.deviances}
    gains = differences(ladder.deviances)
    gained = {"Df": differences(ladder.df), "Deviance": gains if len(models) > 1 else gains.clip(0)}
    scale = largest.dispersion if dispersion is None else dispersion
    columns = {
        **(left | gained if len(models) > 1 else gained | left),
        **({} if scores is None else {"Rao": scores}),
        **ladder.tests(name, scale, scale_df, len(largest.fitted), scores),
    }
    return anova_table(columns, rows, *heading)


def _sequential_heading(model: Regression) -> str:
    return (
        f"Analysis of Deviance Table\n\nModel: {model.family.name}, link: {model.family.link.name}"
        f"\n\nResponse: {_response(model)}\n\nTerms added sequentially (first to last)\n\n"
    )


def _terms_in_order(model: GeneralisedRegression, scored: bool) -> tuple[_Ladder, Array | None]:
    x, assign = model.design.x, np.array(model.design.assign)
    widths = assign.searchsorted(np.arange(len(model.encoding.terms.terms) + 1), "right")
    designs = [x[:, :width] for width in widths]
    fits = [model.refit(design) for design in designs]
    ladder = _Ladder(*np.array([(model.nobs - fit.rank, fit.deviance) for fit in fits]).T)
    if not scored:
        return ladder, None
    steps = zip(designs[1:], fits, strict=False)
    scores = [score_statistic(larger, fit.residuals, fit.weights) for larger, fit in steps]
    return ladder, np.array([np.nan, *scores])


def _scores_between(models: Sequence[Regression]) -> Array:
    scores = [math.nan]
    for first, second in pairwise(models):
        small, large = sorted((first, second), key=lambda model: model.rank)
        score = score_statistic(large.design.x, small.working_residuals, small.working_weights)
        scores.append(score if small is first else -score)
    return np.array(scores)
