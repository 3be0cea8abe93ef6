"""Compiling loops that span several modules. Importing this module loads numba."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from numba.extending import register_jitable

from rlike.plugin.kernels import kernel

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")
R = TypeVar("R")

_SOURCES = ("splitting.py", "cart/growing.py", "cart/surrogates.py", "forest/growing.py")


def routine(function: F) -> F:
    """Let compiled code call this function, which must not allocate.

    It then counts no references, which halves the time of a search. Its products are rounded
    before they are added, so that every processor breaks ties between splits as R does.
    """
    options = {"_nrt": False, "fastmath": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
    register_jitable(**options)(function)
    return function


def entry(function: Callable[[T], R]) -> Callable[[T], R]:
    """A kernel through which Python calls this routine."""
    sources = zlib.crc32(b"".join((Path(__file__).parent / name).read_bytes() for name in _SOURCES))

    def run(argument: T) -> R:
        # numba's cache watches one file and the closure, and would miss a change to a routine.
        _ = sources
        return function(argument)

    return kernel()(run)
