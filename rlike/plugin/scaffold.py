"""Writing the folder that a new plugin starts from."""

from __future__ import annotations

import re
from pathlib import Path
from string import Template

from rlike.values.deparse import is_syntactic

_TEMPLATES = Path(__file__).with_name("template")
_PLACES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "plugin.py.in": "rlike_{name}/__init__.py",
    "test_plugin.py.in": "tests/test_{name}.py",
}


def write_plugin(name: str, folder: Path) -> None:
    """The name must suit R, Python and pip at once. The folder must not exist yet."""
    if not re.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", name, re.ASCII) or not is_syntactic(name):
        raise ValueError(
            f"'{name}' cannot name both an R function and a Python package."
            " Use letters, digits and _, as in ridge or my_model."
        )
    folder.mkdir()
    for template, place in _PLACES.items():
        text = Template((_TEMPLATES / template).read_text(encoding="utf-8")).substitute(name=name)
        path = folder / place.format(name=name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
