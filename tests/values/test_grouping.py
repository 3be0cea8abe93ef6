import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.values import (
    Character,
    Double,
    Integer,
    as_character,
    as_double,
    grouping,
)
from rlike.values.grouping import group, match

items = st.lists(st.none() | st.integers(-5, 5), max_size=60)


@given(items, items)
def test_match_finds_first_positions_in_any_type(values, table):
    expected = [table.index(value) if value in table else -1 for value in values]
    for convert in (lambda x: x, as_double, as_character):
        assert match(convert(Integer.of(values)), Integer.of(table)).tolist() == expected


@given(st.lists(st.sampled_from([0.0, -0.0, 0.5, 1e300, -1e18, float("inf")]), max_size=60))
def test_groups_are_numbered_by_first_appearance(values):
    distinct = list(dict.fromkeys(values))
    assert group(Double(values)).codes.tolist() == [distinct.index(value) for value in values]


@pytest.mark.parametrize("hash_", [hash, lambda text: 0], ids=["distinct", "colliding"])
def test_many_strings_are_matched_by_their_hashes(monkeypatch, hash_):
    monkeypatch.setattr(grouping, "_MANY_TEXTS", 3000)
    monkeypatch.setattr(grouping, "hash", hash_, raising=False)
    table = Character([f"id{i}" for i in range(3000)])
    assert match(Character(["id7", None, "other", "id0"]), table).tolist() == [7, -1, -1, 0]
