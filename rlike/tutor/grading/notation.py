"""Arithmetic as people write it on paper, turned into R."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Sequence

from rlike.tutor.wording import listed
from rlike.values import RError, closest

_SIGNS = str.maketrans("×·⋅÷−–—≈", "***/---=") | str.maketrans({"²": "^2", "³": "^3"})
_LABEL = r"(?:(?:[^=()\[\]<>!;\n]|\((?:[^()]|\([^()]*\))*\))*)=(?!=)"
"""Up to an equals sign that is outside any brackets: `P(y = 1) =`."""
_PREAMBLE = re.compile(
    r"(?i)^(?:i think )?"
    r"(?:(?:the |my )?(?:answer|probability|chance)(?: is|:| of)? (?![-+*/=<]+ )|it(?: i|['’])s )?"
)
_THOUSANDS = r"\b[1-9]\d{0,2}(?:,\d{3})+(?!\d)"
_NUMBER = rf"(?:(?:{_THOUSANDS}|\d+)\.?\d*|\.\d+)(?:e[-+]?\d+)?(?: ?%)?"
_MEANINGS = {
    **{name: name for name in "exp log sqrt tanh abs max min pmax pmin plogis pnorm".split()},
    "ln": "log",
    "phi": "pnorm",
    "φ": "pnorm",
    "√": "sqrt",
    "e": repr(math.e),
    "pi": repr(math.pi),
    **{sign: sign for sign in "+-*/^(),"},
    "[": "(",
    "{": "(",
    "]": ")",
    "}": ")",
    ":": "*",
    "**": "^",
    "x": "*",
}
"""The R for each word and sign that is not a variable."""


def plain_signs(text: str) -> str:
    """On one line, with single spaces and the keyboard's signs."""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_SIGNS)).split())


def without_preamble(text: str) -> str:
    """What follows "I think the answer is"."""
    return _PREAMBLE.sub("", text)


def right_side(text: str) -> str:
    """What follows the last label, as in `p = 7/22 = 0.318`."""
    return re.sub(f"^(?:{_LABEL})+", "", without_preamble(plain_signs(text))).strip()


def tidied_code(text: str) -> str:
    """R code stays as it is, but for signs such as ×, and a leading `P(yes) =` or Excel's `=`."""
    return re.sub(r"(?i)^((p|pr|prob|odds) ?\([^()]*\) *)?=(?!=)", "", text.translate(_SIGNS))


def as_r(equation: str, variables: Sequence[str] = ()) -> str:
    """The right-hand side in R, with its products spelled out and its variables as v0, v1, ..."""
    text = right_side(equation).casefold().replace("$", "").rpartition("~")[2].removesuffix(".")
    text = re.sub(r"√ ?([\d.]+)", r"√(\1)", text)
    if _has_decimal_commas(text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    longest_first = sorted(range(len(variables)), key=lambda i: -len(variables[i]))
    names = "".join(f"(?P<v{i}>{_spellings(variables[i])})|" for i in longest_first)
    pieces: list[str] = []
    after_value = after_number = False
    for token in re.finditer(rf"{names}(?P<number>{_NUMBER})|(?P<word>[^\W\d]+)|\*\*|\S", text):
        piece = _translate(token, variables)
        is_number = token.lastgroup == "number"
        if is_number and after_number:
            raise RError("two numbers stand side by side", hint="Put a sign between them.")
        is_value = piece[0].isdigit() or piece[0] in ".v"
        if after_value and (is_value or piece == "(" or piece.isalpha()):
            pieces.append("*")
        pieces.append(piece)
        after_value, after_number = is_value or piece == ")", is_number
    return " ".join(pieces)


def _has_decimal_commas(text: str) -> bool:
    if re.search(r"\.\d|(max|min) ?\(", text):
        return False
    return bool(re.search(r"\d,\d", re.sub(_THOUSANDS, "", text)))


def _spellings(variable: str) -> str:
    """`Fuel_Type[CNG]` may be written `fuel type cng` or `FuelTypeCNG`."""
    name = variable.casefold()
    loosely = r"[ _.\[]*".join(filter(str.isalnum, name)) + (r"\]?" if "]" in name else "")
    return rf"(?:`?{re.escape(name)}`?|{loosely})(?!\w)"


def _translate(token: re.Match[str], variables: Sequence[str]) -> str:
    text, kind = token[0], token.lastgroup
    if kind == "number":
        digits = text.replace(",", "")
        return repr(float(digits[:-1]) / 100) if digits.endswith("%") else digits
    if kind not in (None, "word"):
        return str(kind)
    if text not in _MEANINGS:
        near = closest(text, variables)
        advice = f"Did you mean {near}?" if near else f"Use numbers, and {listed(variables)}."
        raise RError(f"'{text}' has no meaning in this equation", hint=advice)
    return _MEANINGS[text]
