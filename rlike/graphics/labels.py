"""R values as the text of a label, including the common parts of `expression(...)` notation."""

from __future__ import annotations

import unicodedata

from rlike.runtime import call
from rlike.values import Call, Expression, List, Symbol, Value, Vector, as_character
from rlike.values.deparse import deparse_line

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
).split()
_INFIX = {
    "*": "",
    "~": " ",
    "/": "/",
    "==": " = ",
    "!=": " ≠ ",
    "<=": " ≤ ",
    ">=": " ≥ ",
    "%+-%": " ± ",
    "%*%": " × ",
    "%~~%": " ≈ ",
    "%->%": " → ",
    **{sign: f" {sign} " for sign in "+-<>"},
}
_AROUND = {
    **dict.fromkeys(("paste", "bold", "italic", "plain", "bolditalic", "{"), "{}"),
    "(": "({})",
    "sqrt": "√({})",
    "abs": "|{}|",
    "hat": "{}\u0302",
    "bar": "{}\u0304",
    "-": "−{}",
    "~": " {}",
}
_SCRIPTS = {
    "^": dict(zip("0123456789+−ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", strict=True)),
    "[": dict(zip("0123456789+−ijtkn", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₜₖₙ", strict=True)),
}


def label_texts(value: Value) -> list[str]:
    """One string for each element. NA is blank."""
    if isinstance(value, Expression):
        return [_notation(part) for part in value.tolist()]
    if isinstance(value, Call | Symbol):
        return [_notation(value)]
    if isinstance(value, List):  # as in main = list("Title", cex = 2)
        return [text for name, part in value.items() if not name for text in label_texts(part)]
    plain = isinstance(value, Vector) and not value.classes
    text = as_character(value if plain else call("as.character", value))
    return [item or "" for item in text.tolist()]


def _notation(node: Value) -> str:
    if isinstance(node, Symbol):
        return _letter(node.name)
    if not isinstance(node, Call):
        return " ".join(label_texts(node))
    name, parts = node.name or deparse_line(node.function), [_notation(arg) for arg in node.args]
    if len(parts) == 2 and name in _INFIX:
        return _INFIX[name].join(parts)
    if len(parts) == 2 and name in _SCRIPTS:
        base, script = parts
        if set(script) <= _SCRIPTS[name].keys():
            return base + "".join(_SCRIPTS[name][letter] for letter in script)
        return f"{base}{'^' if name == '^' else '_'}{script}"
    if name == "frac":
        return " / ".join(parts)
    if name in _AROUND:
        return _AROUND[name].format("".join(parts))
    return f"{_letter(name)}({', '.join(parts)})"


def _letter(name: str) -> str:
    if name.lower() not in _GREEK:
        return {"degree": "°", "infinity": "∞"}.get(name, name)
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
