"""Linear and generalised linear models: `lm`, `glm`, `aov` and what is asked of them.

`linear` and `generalised` fit them, with the arithmetic in `fitting`. `model` reads a fitted R
object back into arrays, and everything else starts from that.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from types import ModuleType

from rlike.plugin.api import FittedModel, ModelKind, ModelQuestion, hookimpl, submodules

R_PACKAGE = "stats"

_MODULES = """
    generalised intervals linear prediction simulation summaries tidying
    descriptive.commander descriptive.numerical_summary descriptive.psych descriptive.shape
    descriptive.tidy_tests fitting.family_objects
    diagnostics.assumptions diagnostics.coefficient_tests diagnostics.collinearity
    diagnostics.covariance diagnostics.hypotheses diagnostics.influence diagnostics.nested_models
    diagnostics.serial_correlation diagnostics.spread diagnostics.term_tests
    selection.best_subsets selection.by_aic selection.stepwise
    variance.anova variance.aov variance.full_coefficients variance.means variance.single_terms
    variance.tukey jmp.report teaching.explanation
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
    from rlike_regression.teaching.questions import questions

    if model.value.inherits("lm"):
        yield from questions(model, rng)
