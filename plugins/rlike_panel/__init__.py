"""The plm package: linear models for individuals that are observed again and again.

Every estimator is least squares on transformed rows. `panels` holds the transformations and
`components` the variances behind random effects, both on plain arrays. `problem` joins them to a
model frame, and the other modules declare the R functions.
"""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import ModelKind, hookimpl, submodules

R_PACKAGE = "plm"

_MODULES = """
    frames series fitting summaries effects prediction specification dependence robust explanation
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"plm": ["sandwich"]}  # for vcovHC


@hookimpl
def rlike_models() -> list[ModelKind]:
    from rlike_panel.prediction import PLM

    return [PLM]
