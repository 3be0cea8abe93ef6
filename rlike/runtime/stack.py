"""How many built-ins may be in progress at once before the C stack overflows.

R functions use none of that stack. A built-in does, and Python 3.11 crashes when it runs out,
as endless recursion through `sapply` would make it do on Windows.
"""

from __future__ import annotations

import sys
from functools import cache

ALWAYS_SAFE_DEPTH = 500
_BYTES_A_BUILTIN = 1900
_WINDOWS_STACK_BYTES = 2_000_000


@cache
def most_nested_builtins() -> int:
    if sys.version_info >= (3, 12):  # which raises RecursionError in time
        return sys.maxsize
    if sys.platform == "win32":
        return _WINDOWS_STACK_BYTES // _BYTES_A_BUILTIN
    import resource

    size, _ = resource.getrlimit(resource.RLIMIT_STACK)
    return sys.maxsize if size == resource.RLIM_INFINITY else size // _BYTES_A_BUILTIN
