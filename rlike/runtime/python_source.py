"""Writing a Python function a line at a time.

Names and numbers are never written into its text, so a user's text cannot become Python, and code
of the same shape is compiled only once.
"""

from __future__ import annotations

import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FunctionType


class PythonSource:
    def __init__(self, header: str) -> None:
        self.lines = [header]
        self.indent = 1
        self._globals: dict[str, object] = {"__builtins__": builtins}
        self._names: dict[int, str] = {}

    def line(self, text: str) -> None:
        self.lines.append(" " * self.indent + text)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(header)
        self.indent += 1
        yield
        self.indent -= 1

    def ref(self, item: object) -> str:
        """The name by which the function reaches an object."""
        name = self._names.setdefault(id(item), f"k{len(self._names)}")
        self._globals[name] = item
        return name

    def call(self, function: object, *args: str) -> str:
        return f"{self.ref(function)}({', '.join(args)})"

    def function(self) -> FunctionType:
        code = _code_for("\n".join(self.lines)).replace()  # a copy gets its own inline caches
        return FunctionType(code, self._globals)


@lru_cache(maxsize=1024)
def _code_for(source: str) -> CodeType:
    module = compile(source, "<rlike>", "exec")
    return next(item for item in module.co_consts if isinstance(item, CodeType))
