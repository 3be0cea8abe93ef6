"""The tables of the progress file, as the steps that lead to them."""

from __future__ import annotations

import sqlite3
from collections import defaultdict
from contextlib import closing

MIGRATIONS: list[list[str]] = [
    [
        """CREATE TABLE attempts (
            id INTEGER PRIMARY KEY,
            time TEXT NOT NULL,
            mode TEXT NOT NULL,
            topic TEXT NOT NULL,
            question TEXT NOT NULL,
            seed INTEGER NOT NULL,
            prompt TEXT NOT NULL,
            answer TEXT NOT NULL,
            verdict TEXT NOT NULL,
            score REAL,
            try_number INTEGER NOT NULL,
            hinted INTEGER NOT NULL,
            seconds REAL NOT NULL,
            misconception TEXT,
            feedback TEXT NOT NULL
        )""",
        """CREATE TABLE schedule (
            question TEXT PRIMARY KEY,
            stability REAL NOT NULL CHECK (stability > 0),
            difficulty REAL NOT NULL,
            reviewed TEXT NOT NULL CHECK (reviewed IS date(reviewed)),
            due TEXT NOT NULL CHECK (due IS date(due))
        )""",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """CREATE TABLE exams (
            id INTEGER PRIMARY KEY,
            seed INTEGER NOT NULL,
            topics TEXT NOT NULL,
            per_part INTEGER,
            started TEXT NOT NULL,
            finished TEXT,
            minutes REAL,
            seconds_used REAL NOT NULL,
            position INTEGER NOT NULL
        )""",
        """CREATE TABLE exam_items (
            exam INTEGER NOT NULL REFERENCES exams,
            number INTEGER NOT NULL,
            question TEXT NOT NULL,
            topic TEXT NOT NULL,
            seed INTEGER NOT NULL,
            sheet TEXT CHECK (sheet IS NULL OR json_array_length(sheet) = 6),
            answer TEXT NOT NULL,
            verdict TEXT NOT NULL,
            score REAL,
            misconception TEXT,
            feedback TEXT NOT NULL,
            seconds REAL NOT NULL,
            PRIMARY KEY (exam, number)
        )""",
    ],
]
"""Step n takes a file from version n to n + 1, and a new file is made by running them all.

Add a step; never edit one that was released. tests/tutor/released has a file of each version.
"""

_IMPOSSIBLE = {
    "attempts": "score NOT BETWEEN 0 AND 1",
    "schedule": "min(reviewed, due) < '1'",
    "exams": "position < 0 OR minutes NOT BETWEEN 0 AND 24 * 60",
    "exam_items": """score NOT BETWEEN 0 AND 1 OR json_type(sheet, '$[4]') != 'object'
        OR verdict NOT IN ('correct', 'partial', 'incorrect', 'unsure')""",
}
"""For each table, rows that no version writes, though its constraints allow them."""


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, target: int) -> None:
    """Call it inside a transaction, so that a file has either every step or none."""
    for step in MIGRATIONS[version_of(connection) : target]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {target:d}")


def is_sound(connection: sqlite3.Connection) -> bool:
    """Whether the file has every column that its version promises, and usable values in them."""
    version, found = version_of(connection), _columns(connection)
    if version <= 0:
        return version == 0 and not found
    with closing(sqlite3.connect(":memory:")) as model:
        migrate(model, version)
        promised = _columns(model)
    if not promised <= found:
        return False
    faults = defaultdict(list, {table: [fault] for table, fault in _IMPOSSIBLE.items()})
    for table, column, kind in promised:  # SQLite lets any column hold any type
        faults[table].append(f"typeof({column}) NOT IN ('{kind.lower()}', 'null')")
    queries = (f"SELECT 1 FROM {table} WHERE {' OR '.join(faults[table])}" for table in faults)
    return not any(connection.execute(query).fetchone() for query in queries)


def _columns(connection: sqlite3.Connection) -> set[tuple[str, str, str]]:
    query = "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c"
    return set(connection.execute(query))
