"""An instructor's folder of banks and data sets."""

import pytest

from rlike.cache import home_folder
from rlike.tutor.banks.library import Library

BANK = """
topic = "shop"

[[question]]
id = "shop-total"
type = "numeric"
setup = 'd <- sales.2024[sample(3, 2), ]'
prompt = "What do these add up to?"
key = 'sum(d$units)'
decimals = 0
solution = "Add them."
"""

pytestmark = pytest.mark.usefixtures("shared_sandbox")


@pytest.fixture
def folder(write_bank):
    (home_folder() / "banks").mkdir(parents=True)
    write_bank("store,units\nA,1\nB,20\nC,300\n", ".home/banks/sales 2024.csv")
    write_bank("name,mark\nAda,99\n", ".home/banks/marks.csv")
    return write_bank(BANK, ".home/banks/shop.toml").parent


def test_a_question_has_the_tables_that_it_names_and_no_files(folder, quiz):
    reading = f'read.csv("{(folder / "marks.csv").as_posix()}")'
    typed = ["marks$mark", reading, "R", "max(sales.2024$units)", "q()", "sum(d$units)"]
    status, out, _ = quiz("shop", typed=typed)
    assert status == 0 and "'marks' not found" in out and "files cannot be used" in out
    assert "[1] 300" in out and "Score: 1 of 1" in out


def test_check_says_how_a_table_was_read(folder, quiz):
    status, out, _ = quiz("check", str(folder), "--seeds", "1")
    assert status == 0 and "sales.2024 has 3 rows of store (text) and units (numbers)." in out


def test_a_table_that_cannot_be_read_is_named(folder, quiz):
    (folder / "sales 2024.csv").write_bytes(b"")
    status, out, _ = quiz("check", str(folder), "--seeds", "1")
    assert status == 1 and "sales 2024.csv cannot be read" in out


def test_a_faulty_card_is_named_and_the_rest_load(write_bank):
    library = Library([write_bank(BANK + '[[card]]\nid = "c"\nfront = "?"\nbak = "."\n')])
    assert "Did you mean 'back'?" in str(library.faults[0]) and len(library.templates) == 1
