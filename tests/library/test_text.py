"""Strings and dates, where a golden script cannot tell: notes, hints, secrecy and round trips."""

import datetime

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


@shares_a_session
@given(st.dates(datetime.date(1000, 1, 1)))
def test_the_calendar_agrees_with_pythons(r, day):
    layout = "%Y %m %d %j %u %U %W %V %G"
    assert r.value(f'format(as.Date("{day}"), "{layout}")') == [day.strftime(layout)]


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe", "Asia/Kolkata"])
def test_every_hour_of_a_year_survives_being_taken_apart(r, zone):
    r.run(f'x <- as.POSIXct("2024-01-01", tz = "{zone}") + 3600 * 0:8783')
    assert r.value("all(as.POSIXct(as.POSIXlt(x)) == x)") == [True]


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ('as.Date("3/1/24", "%m/%d/%Y")', "year 24"),
        ('as.Date("2024-03", "%Y-%m")', "needs a day"),
        ('as.POSIXct("2024-01-01", tz = "America/NewYork")', "America/New_York"),
        ('as.Date(as.POSIXct("2024-01-01 23:00", tz = "America/Chicago"))', "America/Chicago"),
    ],
)
def test_a_misleading_date_gets_a_note(r, code, advice):
    (note,) = r.notes(code)
    assert advice in note


def test_a_correct_date_gets_no_note(r):
    assert r.notes('as.Date(as.POSIXct("3/1/24 10:00", format = "%m/%d/%y %H:%M"))') == []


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


def test_restricted_code_sees_no_real_variables(r, monkeypatch):
    monkeypatch.setenv("RLIKE_TEST_VALUE", "private")
    assert r.value('Sys.getenv("RLIKE_TEST_VALUE")') == ["private"]
    r.session.restricted = True
    assert r.value('Sys.getenv("RLIKE_TEST_VALUE")') == [""]


def test_the_session_zone_follows_tz(r):
    r.run('Sys.setenv(TZ = "Asia/Tokyo")')
    assert r.value("format(as.POSIXct(0), usetz = TRUE)") == ["1970-01-01 09:00:00 JST"]
