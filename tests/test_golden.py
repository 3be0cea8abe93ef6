"""Each script under golden/ prints what GNU R 4.5 printed for it, which is in its .out file."""

import re
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

import rlike

SCRIPTS = sorted(Path(__file__).with_name("golden").rglob("*.R"))
TABLES = Path(rlike.__file__).parent / "library" / "datasets" / "course"
DECIMAL = re.compile(r"(\d+\.\d+(?:e[-+]\d+)?)")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_prints_what_r_prints(script, r, scratch_folder):
    for table in TABLES.glob("*.csv"):
        shutil.copy(table, scratch_folder)
    recorded = lines(script.with_suffix(".out").read_text(encoding="utf-8"))
    printed = lines(r.output(script.read_text(encoding="utf-8")))
    forgiven = [
        want if agree(want, got) else got for want, got in zip(recorded, printed, strict=False)
    ]
    assert forgiven + printed[len(recorded) :] == recorded


def lines(text):
    return [line.rstrip() for line in text.rstrip().splitlines()]


def agree(want, got):
    """BLAS builds round differently, so the last of five or more digits may be off by one."""
    wanted, found = DECIMAL.split(want), DECIMAL.split(got)
    return (
        len(want) == len(got)
        and wanted[::2] == found[::2]
        and all(map(same_number, wanted[1::2], found[1::2]))
    )


def same_number(want, got):
    _, digits, exponent = Decimal(want).as_tuple()
    gap = abs(Decimal(want) - Decimal(got))
    return want == got or len(digits) >= 5 and gap <= Decimal(1).scaleb(exponent)
