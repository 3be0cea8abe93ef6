"""Discriminant analysis, Bayes classifiers and nearest neighbours.

`cases` reads the training rows and new ones for all of them, and `kinds` describes the models to
the tools that work with any model.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from types import ModuleType

from rlike.plugin.api import FittedModel, ModelKind, ModelQuestion, hookimpl, submodules

_MODULES = """
    discriminant discriminant_display exact_bayes explanation mixed_bayes multinomial naive_bayes
    neighbour_models neighbours tidying working
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_classifiers.kinds import KINDS

    return KINDS


@hookimpl
def rlike_questions(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    from rlike_classifiers.questions import questions

    yield from questions(model, rng)
