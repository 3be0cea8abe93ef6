"""The tidyverse: dplyr, tidyr, tibble, readr, stringr, purrr, forcats, lubridate and reshape2.

A verb turns its table into a `Frame`, and its arguments into `Quoted` code. `selecting` reads code
that chooses columns; `masking` runs code that computes, once for each `Grouping`'s group.
`vectors` holds the rules for types and sizes that all of them share.
"""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl, submodules

R_PACKAGE = "dplyr"

_MODULES = """
    pipe quoting selecting masking columns rows summaries across joins conditions windows tibbles
    printing pivoting tidying melting parsing reading patterns strings mapping factors
    separating editing dates
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"tidyverse": "ggplot2 tibble tidyr readr purrr dplyr stringr forcats lubridate".split()}
