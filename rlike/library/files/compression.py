"""The compression that R undoes whenever it reads a file."""

from __future__ import annotations

from importlib import import_module

from rlike.values import RError

_MODULES = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}


def compressed(data: bytes) -> bytes:
    import gzip

    return gzip.compress(data, compresslevel=3, mtime=0)


def decompressed(data: bytes, name: str) -> bytes:
    """The contents of a gzip, bzip2 or xz file, and any other bytes as they are."""
    module = next((module for start, module in _MODULES.items() if data.startswith(start)), None)
    try:
        return bytes(import_module(module).decompress(data)) if module else data
    except Exception as problem:  # each module has errors of its own
        raise damaged(name) from problem


def damaged(name: str) -> RError:
    hint = f"'{name}' is damaged or cut short. Download or save it again."
    return RError("error reading from connection", hint=hint)
