"""Strings and patterns, where a golden script cannot tell."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rlike import RError
from rlike.library.base.text.naming import syntactic_names
from rlike.values.deparse import is_syntactic, quote_string
from rlike.values.errors import InternalError

shares_a_session = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@given(st.lists(st.text("ab1._ -é", max_size=3)))
def test_made_names_are_valid_and_distinct(names):
    made = syntactic_names(names, unique=True)
    assert len(set(made)) == len(names)
    assert all(map(is_syntactic, made))


@shares_a_session
@given(st.text(r"ab()[]{}|*+?^$\.-,1:", max_size=6), st.sampled_from(["TRUE", "FALSE"]))
def test_any_pattern_works_or_gets_rs_error(r, pattern, perl):
    try:
        assert len(r.value(f'gsub({quote_string(pattern)}, "x", "ab(1", perl = {perl})')) == 1
    except RError as error:
        assert not isinstance(error, InternalError)
        assert error.message.startswith("invalid regular expression")


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ('as.Date("March 5")', '"March 5"'),
        ('grepl("(", "a")', "fixed = TRUE"),
        ('sub("(?<=a)b", "", "ab")', "perl = TRUE"),
        ('strsplit(factor("a b"), " ")', "as.character"),
    ],
)
def test_a_cryptic_error_gets_a_hint(r, code, advice):
    assert advice in r.error(code).hint
