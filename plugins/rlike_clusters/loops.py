"""Inner loops that run as Python while the work is small, and compiled once it is not."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")

_WORTH_COMPILING = 2e6
"""Python does about this many steps of arithmetic in the time that numba takes to load."""


class Loop(Generic[P, T]):
    """Decorates a self-contained function that does nothing to its arrays but index them."""

    steps_so_far = 0.0

    def __init__(self, function: Callable[P, T]) -> None:
        self.function = function

    @classmethod
    def expect(cls, steps: float) -> bool:
        """Announce work to come. True if loops are compiled from now on."""
        cls.steps_so_far += steps
        return cls.steps_so_far > _WORTH_COMPILING

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        if Loop.steps_so_far > _WORTH_COMPILING:
            return _compiled(self.function)(*args, **kwargs)
        # A memoryview yields Python numbers, which are several times quicker than numpy's.
        views: Any = [memoryview(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
        return self.function(*views, **kwargs)


@cache
def _compiled(function: Callable[P, T]) -> Callable[P, T]:
    from rlike.plugin.kernels import kernel

    return kernel()(function)
