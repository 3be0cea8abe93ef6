"""Compiled inner loops, for plugins."""

from rlike.kernels import Loop, in_parallel, inlined, kernel

__all__ = ["Loop", "in_parallel", "inlined", "kernel"]
