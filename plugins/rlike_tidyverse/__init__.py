"""The tidyverse: dplyr, tidyr, tibble, readr, stringr, purrr, forcats, lubridate and reshape2.

Each R package has a folder or a module of its name. The other modules are what they share.

A verb turns its table into a `Frame`, and its arguments into `Quoted` code. `selecting` reads code
that chooses columns; `masking` runs code that computes, once for each `Grouping`'s group.
`vectors` holds the rules for types and sizes that all of them share.
"""

from __future__ import annotations

from types import ModuleType

from rlike.plugin.api import hookimpl, submodules

R_PACKAGE = "dplyr"

_MODULES = """
    quoting selecting masking magrittr purrr forcats reshape2
    dplyr.columns dplyr.rows dplyr.slicing dplyr.grouping dplyr.summaries dplyr.across dplyr.scoped
    dplyr.joins dplyr.sets dplyr.binding dplyr.editing dplyr.conditions dplyr.windows
    tibble.making tibble.printing tidyr.pivoting tidyr.completing tidyr.separating tidyr.nesting
    readr.parsing readr.reading readr.writing readr.files
    stringr.searching stringr.patterns stringr.replacing stringr.strings
    lubridate.reading lubridate.parts lubridate.spans
"""


@hookimpl
def rlike_modules() -> list[ModuleType]:
    return submodules(__name__, _MODULES)


@hookimpl
def rlike_packages() -> dict[str, list[str]]:
    return {"tidyverse": "ggplot2 tibble tidyr readr purrr dplyr stringr forcats lubridate".split()}
