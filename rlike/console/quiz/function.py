"""The R function `quiz()`. It needs the console, so it reaches R code as a plugin's would."""

from __future__ import annotations

import sys
from types import ModuleType

from rlike.plugin.api import Context, RError, Value, builtin, current, fitted_model, hookimpl

R_PACKAGE = "rlike"

_LARGEST_SEED = 10**15


@builtin("quiz(model, n = 10, seed = NULL)")
def quiz(model: Value | None, n: int, seed: int | None, context: Context) -> None:
    """Be quizzed on a model that you fitted, with its own numbers. See also `explain`.

    n: the most questions to ask. seed: a number that repeats a quiz exactly.

    Answer with a letter, a number, or R that gives one, where your model is `m`:
    after fit <- lm(mpg ~ wt, mtcars), run quiz(fit). For the course's topics, quit and run
    `rlike quiz`.
    """
    if current().restricted:
        raise RError("quiz() cannot be used here")
    if model is None:
        raise RError(
            'argument "model" is missing, with no default',
            hint="Fit a model and pass it, as in quiz(m). For topics, quit and run: rlike quiz",
        )
    if n < 1:
        raise RError("'n' must be at least 1")
    if abs(seed or 0) > _LARGEST_SEED:
        raise RError("supplied seed is not a valid integer")
    from rlike.console.quiz.own_model import quiz_on

    quiz_on(fitted_model(model), context.env, n, seed)


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return [sys.modules[__name__]]
