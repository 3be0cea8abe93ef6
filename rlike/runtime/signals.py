"""Jumps that are not errors. They derive from BaseException so that no error handler sees them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from rlike.values import Environment
from rlike.values.environment import Raw


class Jump(BaseException):
    problem = "no function to return from, jumping to top level"
    """What to report if nothing catches it."""


class Return(Jump):
    """`return()` from inside an argument, as in `tryCatch(return(1))`."""

    def __init__(self, env: Environment, value: Raw) -> None:
        self.env = env
        self.value = value


class LoopJump(Jump):
    problem = "no loop for break/next, jump to top level"


class Break(LoopJump):
    pass


class Next(LoopJump):
    pass


class Unwind(Jump):
    """Leave for the `tryCatch` handler or the restart that `target` is."""

    def __init__(self, target: object, resume: Callable[[], Any]) -> None:
        self.target = target
        self.resume = resume
        """What to run on arrival."""


class Quit(BaseException):
    """`q()`."""

    def __init__(self, status: int) -> None:
        self.status = status
