"""The hooks that a plugin implements."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType

import pluggy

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
