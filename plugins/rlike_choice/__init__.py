"""Models of a choice among several alternatives: `multinom` and `mlogit`.

Both are logits. `likelihoods` holds their arithmetic on plain arrays, and `newton` climbs either.
"""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import ModelKind, hookimpl, submodules

_MODULES = """
    multinom.training multinom.methods multinom.comparing mlogit.long_data mlogit.fitting
    mlogit.prediction mlogit.summaries explanation
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"mlogit": ["dfidx"]}


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_choice.kinds import MLOGIT, MULTINOM

    return [MULTINOM, MLOGIT]
