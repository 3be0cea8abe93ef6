"""Compiling inner loops with numba, which takes half a second to load and seconds to compile."""

from __future__ import annotations

import os
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numpy as np

from rlike.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])
P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

_WORTH_COMPILING = 2e6
"""Python does about this many steps of arithmetic in the time that numba takes to load."""
_CELLS_WORTH_THREADS = 20_000
_MOST_THREADS = 8
_INLINED: set[Callable[..., object]] = set()
_COMPILING = Lock()


def kernel(
    *, reorder_sums: bool = False, exact: bool = False, allocates: bool = True
) -> Callable[[F], F]:
    """Compile on first use, and keep the machine code in the user's cache folder.

    Applying this loads numba, so import a module of kernels inside the function that needs it.
    Ctrl-C cannot stop a kernel, so give each call a fraction of a second's work.
    `reorder_sums` lets a loop that adds up use SIMD, at the price of the last bit.
    `exact` forbids even a fused multiply-add, which can break a tie otherwise than R does.
    `allocates=False` promises that it makes no array, which spares counting references to slices.
    """
    liberties = {"contract", "reassoc"} if reorder_sums else {"contract"}
    return lambda function: _cached(
        function, fastmath=False if exact else liberties, _nrt=allocates
    )


class Loop(Generic[P, T]):
    """Decorates a function that runs as Python while the work is small, and compiled after that.

    The plain functions that it calls are compiled with it. None of them may recurse, or make an
    array, which spares counting references. Both ways round alike, so they break ties alike.
    """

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
        with np.errstate(all="ignore"):
            return self.function(*views, **kwargs)

    def _compiled(self) -> Callable[P, T]:
        with _COMPILING:
            if self._kernel is None:
                linked = _with_compiled_helpers(self.function)
                # numba's cache watches one file, and would miss a change to a helper in another.
                files = sorted(set(_source_files(self.function)))
                linked.__qualname__ += f"_{zlib.crc32(b''.join(map(Path.read_bytes, files)))}"
                self._kernel = _cached(linked, _nrt=False)
            return self._kernel


def inlined(function: F) -> F:
    """Marks a helper of a `Loop` that is called from one place, and calls others in its turn.

    numba optimises a function again within each of its callers, so every layer that is merged
    beforehand saves a second or so. Merging large loops, though, takes longer than it saves.
    """
    _INLINED.add(function)
    return function


def in_parallel(work: Callable[[T], R], tasks: Iterable[T], cells: int) -> Iterator[R]:
    """The results in order, from several threads if the data have enough cells to repay them.

    Compiled loops let other threads run. Few tasks are begun ahead, and Ctrl-C waits for none.
    """
    if cells < _CELLS_WORTH_THREADS:
        yield from map(work, tasks)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    workers = min(os.cpu_count() or 1, _MOST_THREADS)
    pool = ThreadPoolExecutor(workers)
    begun: deque[Future[R]] = deque()
    try:
        for task in tasks:
            begun.append(pool.submit(work, task))
            if len(begun) > 2 * workers:
                yield begun.popleft().result()
        yield from (future.result() for future in begun)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _helpers(function: Callable[..., object]) -> dict[str, FunctionType]:
    used = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {name: value for name, value in used.items() if isinstance(value, FunctionType)}


def _source_files(function: Callable[..., object]) -> Iterator[Path]:
    yield Path(function.__code__.co_filename)
    for helper in _helpers(function).values():
        yield from _source_files(helper)


def _with_compiled_helpers(function: Callable[..., Any]) -> FunctionType:
    compiled = {name: _compiled_helper(helper) for name, helper in _helpers(function).items()}
    names = function.__globals__ | compiled
    return FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)


@cache
def _compiled_helper(helper: FunctionType) -> FunctionType:
    linked, inline = _with_compiled_helpers(helper), "always" if helper in _INLINED else "never"
    return _jit(linked, _nrt=False, no_cpython_wrapper=True, inline=inline)


def _cached(function: F, **options: Any) -> F:
    try:
        return _jit(function, cache=True, nogil=True, **options)
    except RuntimeError:  # no folder can be written to
        return _jit(function, nogil=True, **options)


def _jit(function: F, **options: Any) -> F:
    import numba

    config: Any = numba.config  # its settings are made at run time
    config.CACHE_DIR = config.CACHE_DIR or str(cache_folder() / "kernels")
    options |= {"error_model": "numpy", "forceinline": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(**options)(function))
