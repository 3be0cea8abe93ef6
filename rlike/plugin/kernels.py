"""`kernel`, for plugins. It is apart from `api` because importing numba is slow."""

from rlike.kernels import kernel

__all__ = ["kernel"]
