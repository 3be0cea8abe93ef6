"""Linear and generalised linear models: `lm`, `glm`, `aov` and what is asked of them.

The arithmetic is in `irls`, `families` and `links`, on plain arrays. `model` reads
a fitted R object back into such arrays, and the other modules declare the R functions.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from types import ModuleType

from rlike.plugin.api import FittedModel, ModelKind, ModelQuestion, hookimpl, submodules

R_PACKAGE = "stats"


_MODULES = """
    anova aov collinearity descriptive.commander descriptive.numerical_summary descriptive.psych
    diagnostics.assumptions diagnostics.coefficient_tests diagnostics.covariance
    diagnostics.hypotheses diagnostics.nested_models diagnostics.serial_correlation
    diagnostics.spread diagnostics.term_tests explanation family_objects full_coefficients
    generalised influence intervals jmp.report linear means prediction selection.best_subsets
    selection.by_aic selection.stepwise simulation single_terms summaries tidying
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"Rcmdr": ["car", "sandwich", "RcmdrMisc"], "RcmdrMisc": ["car", "sandwich"]}


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_regression.kinds import GLM, LM

    return [LM, GLM]


@hookimpl
def rlike_questions(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    from rlike_regression.questions import questions

    if model.value.inherits("lm"):
        yield from questions(model, rng)
