"""What the layers below the library need to know of dates, times and durations."""

DAY = 86400
SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": DAY, "weeks": 7 * DAY}
"""The units of a `difftime`."""

TIME_CLASSES = frozenset(("Date", "POSIXct", "POSIXt", "difftime"))
"""The classes that are stored as numbers, but are not numeric to R."""
