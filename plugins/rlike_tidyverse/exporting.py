"""Declaring a function that several packages export, as dplyr and tidyr both export `tibble`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from rlike.plugin.api import builtin

F = TypeVar("F", bound=Callable[..., object])


def exported_by(packages: Sequence[str], *usages: str, doc: str | None = None) -> Callable[[F], F]:
    def declare(function: F) -> F:
        for package in packages:
            builtin(*usages, package=package, doc=doc)(function)
        return function

    return declare
