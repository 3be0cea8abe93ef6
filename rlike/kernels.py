"""Compiling an inner loop with numba. Importing this is slow, so do it inside a function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from rlike.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_config: Any = numba.config  # its settings are made at run time
_config.CACHE_DIR = _config.CACHE_DIR or str(cache_folder() / "kernels")


def kernel(*, reorder_sums: bool = False, exact: bool = False) -> Callable[[F], F]:
    """Compile on first use, and keep the machine code in the user's cache folder.

    Ctrl-C cannot stop a kernel, so give each call a fraction of a second's work.
    `reorder_sums` lets a loop that adds up use SIMD, at the price of the last bit.
    `exact` forbids even a fused multiply-add, which can break a tie otherwise than R does.
    """
    liberties = {"contract", "reassoc"} if reorder_sums else {"contract"}

    def compile_(function: F) -> F:
        options: dict[str, Any] = {
            "nogil": True,
            "forceinline": True,
            "error_model": "numpy",
            "fastmath": False if exact else liberties,
        }
        try:
            return cast(F, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # no folder can be written to
            return cast(F, numba.njit(**options)(function))

    return compile_
