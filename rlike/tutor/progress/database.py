"""The progress file. Whatever is wrong with it, nothing in it is lost and the quiz goes on."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from rlike.tutor.progress.schema import MIGRATIONS, is_sound, migrate, version_of

T = TypeVar("T")

FILE_NAME = "progress.sqlite3"
_WAIT_SECONDS = 10
"""For another console to finish writing."""
_SIGNS_OF_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


class NewerFile(Exception):
    """A later version of rlike wrote the file."""


class _Damaged(Exception):
    def __str__(self) -> str:
        return "it is damaged"


class Database:
    """Where the file cannot be written, a copy in memory takes its place, and `tell` says so."""

    def __init__(self, folder: Path, tell: Callable[[str], None]) -> None:
        self.path = folder / FILE_NAME
        self.problem: Exception | None = None
        """Why nothing is being saved."""
        self._tell = tell
        self._connection = _connect(":memory:")
        try:
            self._open()
        except (OSError, sqlite3.Error, NewerFile, _Damaged) as problem:
            self._carry_on_in_memory(problem)

    def read(self, query: str, *values: object) -> list[Any]:
        return self._attempt(lambda: self._connection.execute(query, values).fetchall())

    def write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Make a change in one transaction. It is on the disk when this returns."""

        def commit() -> T:
            with _transaction(self._connection, "IMMEDIATE"):
                return change(self._connection)

        return self._attempt(commit)

    def close(self) -> None:
        self._connection.close()

    def _attempt(self, action: Callable[[], T]) -> T:
        try:
            return action()
        except sqlite3.DatabaseError as problem:
            self._carry_on_in_memory(problem)
            return action()

    def _open(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._use(self.path)
        opened = self.path.stat()
        try:
            self._check()
        except _Damaged:
            self._use(":memory:")
            self._set_aside(opened)
            self._use(self.path)
        # Even with nothing to migrate this writes, and so finds a read-only folder at once.
        with _transaction(self._connection, "IMMEDIATE"):
            self._refuse_newer()
            migrate(self._connection, len(MIGRATIONS))

    def _use(self, place: Path | str) -> None:
        self._connection.close()
        self._connection = _connect(place)

    def _check(self) -> None:
        try:
            with _transaction(self._connection):
                self._refuse_newer()
                verdict = self._connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
                if verdict != "ok" or not is_sound(self._connection):
                    raise _Damaged
        except UnicodeDecodeError:  # SQLite's complaint quotes the damaged text
            raise _Damaged from None
        except sqlite3.DatabaseError as problem:
            name = problem.sqlite_errorname
            if name == "SQLITE_ERROR" or name.startswith(_SIGNS_OF_DAMAGE):
                raise _Damaged from None
            raise

    def _refuse_newer(self) -> None:
        if version_of(self._connection) > len(MIGRATIONS):
            raise NewerFile(
                "a newer version of rlike wrote it. It is left untouched; upgrade to use it"
            )

    def _set_aside(self, damaged: os.stat_result) -> None:
        stamp = f"{datetime.now():%Y%m%d-%H%M%S}-{os.urandom(2).hex()}"
        kept = self.path.with_stem(f"{self.path.stem}.damaged-{stamp}")
        with suppress(FileNotFoundError):  # another console may have just done this
            if os.path.samestat(damaged, self.path.stat()):
                self.path.rename(kept)
                self._tell(
                    "Your progress file was damaged, so rlike has set it aside and started a new"
                    f" one. The old one is kept as:\n  {kept}"
                )

    def _carry_on_in_memory(self, problem: Exception) -> None:
        self.problem = problem
        with closing(self._connection):
            self._connection = self._copy() or _migrated(_connect(":memory:"))
        reason = problem.strerror if isinstance(problem, OSError) else problem
        self._tell(f"Your progress is not being saved. rlike cannot use {self.path}: {reason}.")

    def _copy(self) -> sqlite3.Connection | None:
        """In memory, if the file can still be read."""
        memory = _connect(":memory:")
        with suppress(sqlite3.Error, NewerFile, _Damaged):
            self._connection.execute("PRAGMA busy_timeout = 0")
            self._check()
            with _transaction(self._connection):
                version_of(self._connection)  # backup() would wait for ever for this lock
                self._connection.backup(memory)
            return _migrated(memory)
        memory.close()
        return None


def put_row(connection: sqlite3.Connection, table: str, row: Mapping[str, object]) -> int | None:
    """Add a row, or replace the one with its key. Gives its id."""
    query = f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return connection.execute(query, list(row.values())).lastrowid


def _migrated(memory: sqlite3.Connection) -> sqlite3.Connection:
    migrate(memory, len(MIGRATIONS))
    return memory


def _connect(place: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(place, timeout=_WAIT_SECONDS, isolation_level=None)
    connection.text_factory = lambda data: data.decode(errors="replace")
    return connection


@contextmanager
def _transaction(connection: sqlite3.Connection, kind: str = "DEFERRED") -> Iterator[None]:
    with connection:
        connection.execute(f"BEGIN {kind}")
        yield
