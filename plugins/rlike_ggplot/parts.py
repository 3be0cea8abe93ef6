"""The record of one call such as `geom_point(size = 3)`, as Python and as an R value."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rlike.plugin.api import Character, List, RError, Value

Arguments = dict[str, Value]

POSITIONS = frozenset("x y xmin xmax ymin ymax xend yend xintercept yintercept".split())
AESTHETICS = POSITIONS | frozenset(
    """colour fill alpha size linewidth stroke shape linetype group weight sample slope intercept
    label angle hjust vjust fontface width height lower middle upper""".split()
)
_BASE_R_NAMES = {
    "col": "colour",
    "pch": "shape",
    "cex": "size",
    "lty": "linetype",
    "lwd": "linewidth",
}


class Part(NamedTuple):
    name: str
    arguments: Arguments

    @classmethod
    def of(cls, value: Value) -> Part:
        if not (isinstance(value, List) and value.inherits("ggpart")):
            raise RError(f"expected a part of a plot, not a value of type '{value.type_name}'")
        name = value.field("name", Character).data[0]
        return cls(name, dict(value.field("arguments", List).items()))

    def to_r(self) -> List:
        fields = {"name": self.name, "arguments": List.named(self.arguments)}
        return List.named(fields).with_class("ggpart", "gg")

    @property
    def family(self) -> str:
        """`geom`, `scale`, `theme` and so on."""
        return self.name.partition("_")[0]

    @property
    def kind(self) -> str:
        return self.name.partition("_")[2]


def standard_name(name: str) -> str:
    """One spelling for `col`, `color` and `colour`."""
    return _BASE_R_NAMES.get(name) or name.replace("color", "colour")


def named_arguments(items: Iterable[tuple[str | None, Value]], function: str) -> Arguments:
    """Arguments by their standard names, without those left to their default by `waiver()`."""
    arguments = {}
    for name, value in items:
        if value.inherits("ggplot"):
            raise RError(
                f"a plot was passed to `{function}()`",
                hint="The parts of a plot are joined by +, not by %>% or |>.",
            )
        if name is None:
            raise RError(
                f"`{function}()` has an argument with no name",
                hint=f"?{function} lists the names. Look for a misplaced bracket too.",
            )
        if not value.inherits("waiver"):
            arguments[standard_name(name)] = value
    return arguments
