"""The built-in constants."""

from __future__ import annotations

import math
import sys
from string import ascii_lowercase, ascii_uppercase

from rlike.runtime import constant
from rlike.values import Character, List
from rlike.values.vectors import MAX_INTEGER

MONTHS = (
    "January February March April May June July August September October November December"
).split()

constant("T", doc="TRUE, unless it has been assigned something else.")(lambda: True)
constant("F", doc="FALSE, unless it has been assigned something else.")(lambda: False)
constant("pi", doc="A circle's circumference over its diameter.")(lambda: math.pi)
constant("letters", doc="The lower-case alphabet.")(lambda: Character(list(ascii_lowercase)))
constant("LETTERS", doc="The upper-case alphabet.")(lambda: Character(list(ascii_uppercase)))
constant("month.name", doc="The names of the months.")(lambda: Character(MONTHS))
constant("month.abb", doc="The months, in three letters.")(
    lambda: Character([month[:3] for month in MONTHS])
)
constant("R.version.string", doc="The version of R that rlike follows.")(
    lambda: "R version 4.5 (rlike)"
)


@constant(".Machine")
def machine() -> List:
    """The limits of this computer's numbers."""
    limits = sys.float_info
    return List.named(
        {
            "double.eps": limits.epsilon,
            "double.neg.eps": limits.epsilon / 2,
            "double.xmin": limits.min,
            "double.xmax": limits.max,
            "double.base": limits.radix,
            "double.digits": limits.mant_dig,
            "double.min.exp": limits.min_exp - 1,
            "double.max.exp": limits.max_exp,
            "integer.max": MAX_INTEGER,
        }
    )
