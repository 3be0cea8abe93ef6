"""What a part's arguments must be. plotnine would only fail on them later, in Python's words."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import NULL, Atomic, Character, RError, Value, as_double, is_text
from rlike_ggplot.parts import Part


class _Rule(NamedTuple):
    wanted: str
    fits: Callable[[Value], bool]


def _numbers(wanted: str, *lengths: int, may_be_na: bool = False) -> _Rule:
    def fits(value: Value) -> bool:
        if not isinstance(value, Atomic) or is_text(value) or len(value) not in lengths:
            return False
        return may_be_na or bool(np.isfinite(as_double(value).data).all())

    return _Rule(wanted, fits)


_NUMBER = _numbers("one number", 1)
_ENDS = _numbers("two numbers, as in c(0, 10)", 2, may_be_na=True)
_ONE_OR_TWO = _numbers("one number, or one for each axis", 1, 2)
_TEXT = _Rule("one string", lambda x: isinstance(x, Character) and len(x) == 1 and not x.has_na())
_SINGLE = _Rule("one value", lambda x: isinstance(x, Atomic) and len(x) == 1 and not x.has_na())


def _each(rule: _Rule, names: str) -> dict[str, _Rule]:
    return dict.fromkeys(names.split(), rule)


_LAYER = {
    **_each(_NUMBER, "adjust center boundary span level coef n dotsize"),
    **_each(_ONE_OR_TWO, "bins binwidth"),
    "xlim": _ENDS,
}
_RULES = {
    "geom": _LAYER,
    "stat": _LAYER,
    "scale": {
        **_each(_NUMBER, "midpoint direction start end max_size n.breaks"),
        **_each(_SINGLE, "low mid high palette"),
        **_each(_TEXT, "date_labels date_breaks option"),
        "range": _ENDS,
        "expand": _numbers("two or four numbers, as from expansion()", 2, 4),
    },
    "position": _each(_NUMBER, "width height vjust padding jitter.width jitter.height dodge.width"),
    "coord": {**_each(_NUMBER, "ratio start direction"), **_each(_ENDS, "xlim ylim")},
    "facet": {**_each(_NUMBER, "nrow ncol"), **_each(_TEXT, "scales space")},
    "guide": _each(_NUMBER, "nrow ncol order"),
    "theme": _each(_NUMBER, "base_size"),
    "element": {**_each(_NUMBER, "size linewidth angle"), **_each(_SINGLE, "linetype face")},
    "arrow": _each(_NUMBER, "angle length"),
}
"""By the part's family."""


def checked(part: Part) -> Part:
    for name, rule in _RULES.get(part.family, {}).items():
        value = part.arguments.get(name, NULL)
        if value is not NULL and not rule.fits(value):
            raise RError(f"`{name}` in `{part.name}()` must be {rule.wanted}.")
    return part
