"""The hooks that a plugin implements, and a helper for answering the first."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from random import Random

    from rlike.plugin.fitted import FittedModel
    from rlike.plugin.kinds import ModelKind
    from rlike.plugin.questions import ModelQuestion

hookspec = pluggy.HookspecMarker("rlike")
hookimpl = pluggy.HookimplMarker("rlike")


@hookspec
def rlike_modules() -> Iterable[ModuleType]:
    """Return the modules whose `@builtin`, `@generic` and `@constant` declarations to export.

    Runs when R code first uses a name that base R lacks, so import numerical libraries inside
    functions. Two plugins claiming one package::name is an error that names both.
    """
    raise NotImplementedError


@hookspec
def rlike_packages() -> Mapping[str, Sequence[str]]:
    """Return R packages that attach others, such as `{"Rcmdr": ["car", "RcmdrMisc"]}`."""
    raise NotImplementedError


@hookspec
def rlike_models() -> Iterable[ModelKind]:
    """Return the models that this plugin provides: a `ModelKind` or a `simple_model` for each.

    Runs when `rlike_modules` does. Two plugins claiming one R class is an error that names both.
    """
    raise NotImplementedError


@hookspec
def rlike_questions(model: FittedModel, rng: Random) -> Iterable[ModelQuestion]:
    """Return questions for `quiz(m)`, or none if the model is not one of this plugin's.

    Take every answer from the model, and every random choice from `rng`. Leave out a question
    that this fit makes ambiguous. The generic questions are asked after these.
    """
    raise NotImplementedError


@hookspec
def rlike_quiz_banks() -> Iterable[Path]:
    """Return question banks: TOML files, or folders of them. See docs/writing-quizzes.md."""
    raise NotImplementedError


def submodules(package: str, names: str) -> list[ModuleType]:
    """An answer to `rlike_modules`, such as `submodules(__name__, "fitting plots.diagram")`."""
    return [import_module(f"{package}.{name}") for name in names.split()]
