"""Models of a choice among several alternatives: `multinom` and `mlogit`.

Both are logits. `likelihoods` holds their arithmetic on plain arrays, and `newton` climbs either.
"""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import ModelKind, hookimpl


@hookimpl
def rlike_modules() -> list[ModuleType]:
    from rlike_choice import explanation
    from rlike_choice.mlogit import fitting, long_data, prediction, summaries
    from rlike_choice.multinom import comparing, methods, training

    return [training, methods, comparing, long_data, fitting, prediction, summaries, explanation]


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"mlogit": ["dfidx"]}


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_choice.kinds import MLOGIT, MULTINOM

    return [MULTINOM, MLOGIT]
