"""The question banks, one file a topic."""

from pathlib import Path

from rlike.plugin.api import hookimpl


@hookimpl
def rlike_quiz_banks() -> list[Path]:
    return [Path(__file__).parent]
