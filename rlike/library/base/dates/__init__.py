"""Dates, times and durations.

| Class    | Holds                                                           |
|----------|-----------------------------------------------------------------|
| Date     | Days since 1970                                                 |
| POSIXct  | Seconds since 1970 in UTC, and the zone in which to show them   |
| POSIXlt  | A list of calendar fields                                       |
| difftime | Numbers, and their `units`                                      |

Calendar work is done on *wall* seconds: what a clock on the wall reads, counted as though it were
UTC. Every wall day has 86,400 of them, so numpy's datetime64 can do the arithmetic.
"""
