"""Connections: where R code reads text from, and writes it to.

To R a connection is a number with a class. The session's `Connections` holds what it stands for.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import count, islice
from mmap import ACCESS_READ, mmap
from typing import BinaryIO

from rlike.library.files.access import OpenFile, check_allowed, read_bytes, user_path, write_bytes
from rlike.library.files.compression import compressed, decompressed
from rlike.library.files.decoding import as_utf8, codec_for, decode, needs_no_decoding
from rlike.runtime import current, note, write
from rlike.runtime.events import Message
from rlike.values import (
    Character,
    Environment,
    Integer,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    as_character,
)

Stream = BytesIO | mmap
"""Text that can be searched and read again."""


class Connection:
    """Reading gives UTF-8 with "\\n" ending the lines. An open connection keeps its place."""

    r_class = "terminal"

    def __init__(self, description: str, mode: str = "") -> None:
        self.description = description
        self.mode = mode
        """"r", "w" or "a" while it is open, and otherwise empty."""
        self._stream: BytesIO | None = None

    def open(self, mode: str) -> None:
        self.mode = mode

    def reader(self) -> BinaryIO:
        if self.mode in ("w", "a"):
            raise RError("cannot read from connection")
        if self._stream is None or not self.mode:
            self._stream = BytesIO(self._contents())
        return self._stream

    @contextmanager
    def seekable(self) -> Iterator[Stream]:
        stream = self.reader()
        yield stream if isinstance(stream, BytesIO) else BytesIO(as_utf8(stream.read(), "stdin"))

    def write(self, text: str, append: bool = True) -> None:
        raise RError("cannot write to this connection")

    def close(self) -> None:
        self.mode = ""

    def _contents(self) -> bytes:
        raise RError("cannot read from connection")


class StandardInput(Connection):
    def reader(self) -> BinaryIO:
        check_allowed()
        return sys.stdin.buffer

    def close(self) -> None:
        """It stays open: `file("stdin")` is only another name for it."""


class StandardOutput(Connection):
    def write(self, text: str, append: bool = True) -> None:
        write(text)


class StandardError(Connection):
    def write(self, text: str, append: bool = True) -> None:
        current().emit(Message(text))


class File(Connection):
    r_class = "file"

    def __init__(self, name: str, encoding: str = "") -> None:
        if name.startswith("clipboard"):
            raise Unsupported("rlike cannot use the clipboard", hint="Save the data as CSV.")
        super().__init__(name)
        self.encoding = "" if encoding in ("native.enc", "unknown") else encoding
        self._output: OpenFile | None = None

    def open(self, mode: str) -> None:
        if mode == "r":
            self._stream = BytesIO(self._contents())
        else:
            self._output = OpenFile(self.description, append=mode == "a")
        self.mode = mode

    def write(self, text: str, append: bool = True) -> None:
        if self.mode == "r":
            raise RError("cannot write to this connection")
        data, output = self._encoded(text), self._output
        continues = not output.replaces_old if output else append
        if continues:
            data = data.removeprefix(self._encoded(""))  # a byte order mark belongs at the start
        if output:
            output.write(self._packed(data))
        else:
            write_bytes(self.description, self._packed(data), append=append)

    def close(self) -> None:
        super().close()
        output, self._output = self._output, None
        if output:
            output.close()

    @contextmanager
    def seekable(self) -> Iterator[Stream]:
        """Mapped into memory where it can be, which saves a sixth of the time on a large table."""
        mapped = None
        with suppress(OSError, ValueError), user_path(self.description).open("rb") as file:
            mapped = mmap(file.fileno(), 0, access=ACCESS_READ)
        try:
            if mapped is not None and not self.mode and needs_no_decoding(mapped):
                yield mapped
            else:
                with super().seekable() as stream:
                    yield stream
        finally:
            if mapped is not None:
                with suppress(BufferError):  # a thread of pyarrow's is still letting go of it
                    mapped.close()

    def _packed(self, data: bytes) -> bytes:
        return data

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode(codec_for(self.encoding or "utf-8"))
        except UnicodeEncodeError as problem:
            raise RError(
                f"'{text[problem.start]}' cannot be written in the encoding {self.encoding}",
                hint="Leave the encoding out, to write UTF-8.",
            ) from None

    def _contents(self) -> bytes:
        data = decompressed(read_bytes(self.description), self.description)
        text, found = decode(data, self.description, self.encoding)
        if found not in ("UTF-8", self.encoding):
            note(
                f"'{self.description}' is saved as {found}, and rlike read it so. R would garble"
                f' it unless told, as with fileEncoding = "{found}" in read.csv.'
            )
        return text


class CompressedFile(File):
    r_class = "gzfile"

    def _packed(self, data: bytes) -> bytes:
        return compressed(data)  # pieces that follow one another read as one


class TextInput(Connection):
    r_class = "textConnection"

    def __init__(self, description: str, lines: Value) -> None:
        super().__init__(description, "r")
        self._text = "".join(f"{line}\n" for line in as_character(lines).spelled())

    def _contents(self) -> bytes:
        return self._text.replace("\r\n", "\n").encode()


class TextOutput(Connection):
    """Collects lines, and keeps the finished ones in a variable if it is given one."""

    r_class = "textConnection"

    def __init__(self, variable: str | None, env: Environment) -> None:
        super().__init__(variable or "NULL", "w")
        self._variable, self._env = variable, env
        self._lines: list[str] = []
        self._unfinished = ""
        self.write("")

    def lines(self) -> Character:
        return Character(self._lines + [self._unfinished] * bool(self._unfinished))

    def text(self) -> str:
        return "\n".join([*self._lines, self._unfinished])

    def write(self, text: str, append: bool = True) -> None:
        *finished, self._unfinished = (self._unfinished + text).split("\n")
        self._lines += finished
        if self._variable:
            self._env.set(self._variable, Character(self._lines))

    def close(self) -> None:
        if self._unfinished:
            self.write("\n")


class Connections(dict[int, Connection]):
    def __init__(self) -> None:
        standard = StandardInput("stdin", "r"), StandardOutput("stdout", "w")
        super().__init__(enumerate([*standard, StandardError("stderr", "w")]))

    def add(self, connection: Connection) -> Integer:
        number = next(number for number in count() if number not in self)
        self[number] = connection
        return self.handle(number)

    def handle(self, number: int) -> Integer:
        return Integer([number]).with_class(self[number].r_class, "connection")


def connections() -> Connections:
    return current().state(Connections)


def number_of(con: Value) -> int:
    if not (isinstance(con, Integer) and con.inherits("connection") and len(con) == 1):
        raise RError("'con' is not a connection")
    if con.data[0] not in connections():
        raise RError("invalid connection", hint="It has been closed.")
    return int(con.data[0])


def connection_for(file: Value, encoding: str = "", *, writing: bool = False) -> Connection:
    """What a `file` argument stands for: a connection, a path, or "" for the console."""
    if file.inherits("connection"):
        return connections()[number_of(file)]
    if not isinstance(file, Character):
        raise RError(
            "'file' must be a character string or connection",
            hint='Give the name of the file in quotes, such as "sales.csv".',
        )
    if len(file) != 1 or file.has_na():
        raise RError("invalid 'description' argument", hint="Give the name of one file.")
    name = file.data[0]
    if name == "" or name == "stdin" and not writing:
        return connections()[1 if writing else 0]
    if name.startswith("|"):
        raise Unsupported("rlike cannot start programs")
    return File(name, encoding)


def input_of(file: Promise | None, text: Value | None, encoding: str = "") -> Connection:
    """Where a reader with the arguments `file` and `text` is to read from."""
    if file is not None:
        return connection_for(file_argument(file), encoding)
    if text is None:
        raise RError('argument "file" is missing, with no default')
    return TextInput("text", text)


def file_argument(file: Promise) -> Value:
    """Evaluate a file's name, which a student may have forgotten to quote."""
    expr = file.expr
    if isinstance(expr, Symbol) and file.result is None and file.env.owner(expr.name) is None:
        hint = f'A file\'s name needs quotes: "{expr.name}".' if "." in expr.name else None
        if hint and not current().catalogue.owners(expr.name):
            raise RError(f"object '{expr.name}' not found", hint=hint, span=expr.span)
    return file.value()


def skip_lines(stream: BinaryIO | Stream, lines: int) -> None:
    for _ in islice(iter(stream.readline, b""), max(lines, 0)):
        pass


def write_text(text: str, file: Value, append: bool, encoding: str = "") -> None:
    """Send text where a `file` argument says. A file that is replaced is replaced atomically."""
    connection_for(file, encoding, writing=True).write(text, append)
