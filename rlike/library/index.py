"""Which module declares which name, so that a script imports only the modules that it uses.

Importing them all would take longer than R takes to start. The index is rebuilt, by doing just
that, whenever a module's size or date differs from the cached one's.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from zlib import crc32

from rlike.cache import cached_bytes
from rlike.runtime.declarations import exports_of
from rlike.runtime.packages import Catalogue, Export, Loader
from rlike.values import Value

_ROOT = Path(__file__).parent


def add_library(catalogue: Catalogue) -> None:
    for package, name, load in _loaders():
        catalogue.add(package, name, load)


@cache  # also keeps a process whose modules are out of date from writing the index again
def _loaders() -> list[tuple[str, str, Loader]]:
    stamp = crc32(repr([(module, *_stamp(file)) for module, file in _modules()]).encode())
    index = cached_bytes(f"library-{crc32(bytes(_ROOT)):x}", f"{stamp:x}", _build_index)
    return [
        (package, name, partial(_load, module, package, name))
        for package, name, module in marshal.loads(index)
    ]


def library_exports() -> dict[tuple[str, str], tuple[str, Export]]:
    """Import the whole library. Each package and name gives its module and its declaration."""
    found: dict[tuple[str, str], tuple[str, Export]] = {}
    for module, _ in _modules():
        import_module(module)
        for export in exports_of(module):
            other, _ = found.setdefault((export.package, export.name), (module, export))
            if other != module:
                raise ValueError(
                    f"{other} and {module} both declare {export.package}::{export.name}"
                )
    return found


def _modules(
    folder: str | Path = _ROOT, package: str = __package__
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.endswith(".py"):
            yield f"{package}.{entry.name[:-3]}".removesuffix(".__init__"), entry
        elif entry.is_dir() and entry.name != "__pycache__":
            yield from _modules(entry.path, f"{package}.{entry.name}")


def _stamp(file: os.DirEntry[str]) -> tuple[int, int]:
    return file.stat().st_size, file.stat().st_mtime_ns


def _build_index() -> bytes:
    return marshal.dumps([(*key, module) for key, (module, _) in library_exports().items()])


def _load(module: str, package: str, name: str) -> Value:
    return _declaration(module, package, name).load()


@cache
def _declaration(module: str, package: str, name: str) -> Export:
    import_module(module)
    return next(e for e in exports_of(module) if (e.package, e.name) == (package, name))
