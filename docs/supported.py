"""Write supported.md from the declarations: `python docs/supported.py`."""

from pathlib import Path
from textwrap import fill

from rlike import Interpreter
from rlike.runtime.builtins import Builtin
from rlike.runtime.packages import DEFAULT_PACKAGES, OWN_PACKAGE
from rlike.values.collation import collated

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# Supported R

Generated from the declarations by `python docs/supported.py`. In the console, `?name` shows a
function's arguments and an example. The arguments in brackets are R's, and rlike refuses them by
name unless they are left at their defaults.

Calling anything else that R has gives R's "could not find function" and a hint that rlike does not
provide it. Left out on purpose: time series, factor analysis, smoothers, complex numbers, S4 and
reference classes, running programs, and downloads. See also [Differences from R](differences.md).
"""


def page():
    interpreter = Interpreter()
    with interpreter.active():
        catalogue = interpreter.session.catalogue
        catalogue.load_plugins()
        order = [*reversed(DEFAULT_PACKAGES), OWN_PACKAGE]
        order += collated(set(catalogue.packages) - set(order))
        return INTRODUCTION + "".join(section(name, catalogue.packages[name]) for name in order)


def section(package, exports):
    entries = []
    for name in collated(exports):
        refused = ",".join(refused_arguments(exports[name]()))
        if name.removesuffix(".default") == name or name.removesuffix(".default") not in exports:
            entries.append(f"`{name}`" + (f"[{refused}]" if refused else ""))
    listed = fill(", ".join(entries), 100, break_on_hyphens=False, break_long_words=False)
    return f"\n## {package}\n\n{listed}\n" if entries else ""


def refused_arguments(value):
    if not isinstance(value, Builtin) or value.implementation is None:
        return []
    return [value.signature.names[index] for index in value.binder.refused]


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
