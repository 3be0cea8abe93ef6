"""The folders in which rlike keeps files: one for what it can rebuild, one for the student's."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path, user_data_path


@cache
def cache_folder() -> Path:
    """The user's cache folder for rlike. It may not exist yet, and may be read-only."""
    return user_cache_path("rlike", appauthor=False)


def cached_bytes(name: str, version: str, build: Callable[[], bytes]) -> bytes:
    """What `build` gave for this version, or else what it gives now."""
    path, header = cache_folder() / f"{name}.bin", f"{version}\n".encode()
    with suppress(OSError, zlib.error):  # zlib's checksum catches a damaged file
        stored = zlib.decompress(path.read_bytes())
        if stored.startswith(header):
            return stored[len(header) :]
    built = build()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(zlib.compress(header + built))
        draft.replace(path)
    return built


def home_folder() -> Path:
    """Where history and progress live. It may not exist yet."""
    return Path(os.environ.get("RLIKE_HOME") or user_data_path("rlike", appauthor=False))
