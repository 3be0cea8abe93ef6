"""Where rlike keeps what it can rebuild: parser tables and compiled kernels."""

from __future__ import annotations

from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The user's cache folder for rlike. It may not exist yet, and may be read-only."""
    return user_cache_path("rlike", appauthor=False)
