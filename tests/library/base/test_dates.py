"""Dates and times, where a golden script cannot tell: notes, zones and round trips."""

import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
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


def test_the_session_zone_follows_tz(r):
    r.run('Sys.setenv(TZ = "Asia/Tokyo")')
    assert r.value("format(as.POSIXct(0), usetz = TRUE)") == ["1970-01-01 09:00:00 JST"]


def test_many_dates_have_the_fields_that_each_has_alone(r):
    r.run('x <- as.Date("1969-11-01") + rep(0:499, 10); layout <- "%Y %m %d %j %a"')
    assert (
        r.value("format(x, layout)")
        == r.value("sapply(0:499, \\(i) format(x[1] + i, layout))") * 10
    )
    assert r.value("as.POSIXlt(x)$yday") == r.value("as.POSIXlt(x[1:500])$yday") * 10


def test_more_differences_than_dates_leave_none(r):
    assert r.value("length(diff(Sys.Date() + 1:3, differences = 1e12))") == [0]
