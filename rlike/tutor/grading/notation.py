"""Arithmetic as people write it on paper, turned into R."""

from __future__ import annotations

import re
import unicodedata

_SIGNS = str.maketrans(
    {"×": "*", "·": "*", "⋅": "*", "÷": "/", "−": "-", "–": "-", "—": "-", "²": "^2", "³": "^3"}
)
_LABEL = r"(?:(?:[^=()\[\]<>!;\n]|\((?:[^()]|\([^()]*\))*\))*)=(?!=)"
"""Up to an equals sign that is outside any brackets: `P(y = 1) =`."""


def plain_signs(text: str) -> str:
    """On one line, with single spaces and the keyboard's signs."""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_SIGNS)).split())


def right_side(text: str) -> str:
    """What follows the last label, as in `p = 7/22 = 0.318`."""
    return re.sub(f"^(?:{_LABEL})+", "", plain_signs(text)).strip()


def as_r_arithmetic(text: str) -> str:
    """R code stays as it is, but for signs such as ×, and a leading `P(yes) =` or Excel's `=`."""
    return re.sub(r"(?i)^((p|pr|prob|odds) ?\([^()]*\) *)?=(?!=)", "", text.translate(_SIGNS))
