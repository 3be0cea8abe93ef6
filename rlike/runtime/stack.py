"""Python's two stacks, which deep R code strains.

R functions use none of the C stack. A built-in does, and Python 3.11 crashes when it runs out,
as endless recursion through `sapply` would make it do on Windows.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from typing import TypeVar

F = TypeVar("F", bound=Callable[..., object])

ALWAYS_SAFE_DEPTH = 500
_BYTES_A_BUILTIN = 1900
_WINDOWS_STACK_BYTES = 2_000_000
_ROOMY_FRAME_WORDS = 2**17


@cache
def most_nested_builtins() -> int:
    """How many may be in progress at once before the C stack overflows."""
    if sys.version_info >= (3, 12):  # which raises RecursionError in time
        return sys.maxsize
    if sys.platform == "win32":
        return _WINDOWS_STACK_BYTES // _BYTES_A_BUILTIN
    import resource

    size, _ = resource.getrlimit(resource.RLIMIT_STACK)
    return sys.maxsize if size == resource.RLIM_INFINITY else size // _BYTES_A_BUILTIN


def with_room_for_calls(function: F) -> F:
    """Have all that a function calls share one block of Python's frame stack.

    That stack grows by blocks of 16 KB, each given back to the system as soon as it is empty. So
    a loop or a recursion that straddles two runs several times slower. A frame too large for a
    block gets one of twice its size, and the spare half serves the calls that it makes.
    """
    function.__code__ = function.__code__.replace(co_stacksize=_ROOMY_FRAME_WORDS)
    return function
