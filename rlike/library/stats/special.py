"""`scipy.special`, imported when one of its functions is first used, as that takes 0.2 s."""

from __future__ import annotations

from collections.abc import Callable

from rlike.values import Array


def __getattr__(name: str) -> Callable[..., Array]:
    if name.startswith("__"):
        raise AttributeError(name)
    from scipy import special

    function: Callable[..., Array] = getattr(special, name)
    globals()[name] = function
    return function
