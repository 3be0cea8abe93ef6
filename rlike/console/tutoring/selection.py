"""From the names on a command line to banks and their questions."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from rlike.cache import home_folder
from rlike.console.refusals import Refused
from rlike.plugin.discovery import installed_plugins
from rlike.tutor.banks.library import Library, load_library
from rlike.tutor.banks.templates import CARD, Template


def library_with(banks: Iterable[Path] = (), names: Iterable[str] = ()) -> Library:
    """The installed banks, the user's own, these, and those that any of the names is a path to."""
    folder = home_folder() / "banks"
    own = [folder] if os.access(folder, os.R_OK) else []
    from_environment = filter(None, os.environ.get("RLIKE_BANKS", "").split(os.pathsep))
    named = filter(_is_bank_path, names)
    return load_library([*own, *map(Path, from_environment), *banks, *map(Path, named)])


def report_faults(library: Library) -> None:
    for fault in [*installed_plugins().problems, *library.faults]:
        print(f"Left out: {fault}", file=sys.stderr)


def select(library: Library, names: Sequence[str], *, cards: bool = False) -> list[Template]:
    """The questions that ids, topics, tags and files stand for. No name stands for all.

    With `cards`, the flashcards that they stand for come too.
    """
    chosen = [] if names else [*library.templates.values(), *library.cards.values()]
    for name in names:
        found = library.from_place(Path(name)) if _is_bank_path(name) else library.select(name)
        if not found:
            why = f"{name} has no questions." if _is_bank_path(name) else library.why_missing(name)
            raise Refused(f"{why}\nThe topics are: {', '.join(library.topics)}.")
        chosen += found
    return [template for template in chosen if cards or template.type != CARD]


def _is_bank_path(name: str) -> bool:
    return name.lower().endswith(".toml") or any(Path(name).glob("*.toml"))
