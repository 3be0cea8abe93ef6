"""Inner loops that run as Python while the work is small, and compiled once it is not."""

from __future__ import annotations

from collections.abc import Callable
from threading import Lock
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
T = TypeVar("T")

_WORTH_COMPILING = 2e6
"""Python does about this many steps of arithmetic in the time that numba takes to load."""
_PARTS: list[Callable[..., object]] = []
_COMPILING = Lock()


class Loop(Generic[P, T]):
    """Decorates a function that does nothing to its arrays but index them."""

    steps_so_far = 0.0

    def __init__(self, function: Callable[P, T]) -> None:
        self.function = function
        self._kernel: Callable[P, T] | None = None

    @classmethod
    def expect(cls, steps: float) -> None:
        """Announce work to come."""
        cls.steps_so_far += steps

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        if Loop.steps_so_far > _WORTH_COMPILING:
            return self._compiled()(*args, **kwargs)
        # A memoryview yields Python numbers, which are several times quicker than numpy's.
        views: Any = [arg.data if isinstance(arg, np.ndarray) else arg for arg in args]
        return self.function(*views, **kwargs)

    def _compiled(self) -> Callable[P, T]:
        with _COMPILING:
            if self._kernel is None:
                from numba.extending import register_jitable

                from rlike.plugin.kernels import kernel

                while _PARTS:
                    register_jitable(forceinline=True, error_model="numpy")(_PARTS.pop())
                self._kernel = kernel(exact=True)(self.function)
            return self._kernel


def loop_part(function: Callable[P, T]) -> Callable[P, T]:
    """Decorates a function that loops call."""
    _PARTS.append(function)
    return function
