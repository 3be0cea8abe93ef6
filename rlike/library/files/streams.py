"""Opening and closing connections, lines in and out, and diverting the console's output."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Literal

from rlike.library.files.access import check_allowed
from rlike.library.files.connections import (
    CompressedFile,
    Connection,
    File,
    StandardOutput,
    TextInput,
    TextOutput,
    connection_for,
    connections,
    number_of,
    write_text,
)
from rlike.runtime import Context, Invisible, LazyDots, builtin, call, current, write
from rlike.runtime.events import Event, Message, Text
from rlike.runtime.toplevel import evaluate_and_show, show
from rlike.values import (
    NULL,
    Character,
    List,
    Promise,
    RError,
    Unsupported,
    Value,
    as_character,
    warn,
)
from rlike.values.deparse import deparse_line
from rlike.values.language import name_of

_STANDARD = ("stdin", "stdout", "stderr")


def _declare_standard(number: int, name: str) -> None:
    @builtin(f"{name}()", doc=f"The console's connection {name}.")
    def standard() -> Value:
        return connections().handle(number)


for _entry in enumerate(_STANDARD):
    _declare_standard(*_entry)


def _mode(open_: str) -> str:
    mode = open_.rstrip("tb")
    if mode not in ("r", "w", "a"):
        raise Unsupported(f"rlike does not support open = '{open_}'", hint='Use "r", "w" or "a".')
    return mode


@builtin(
    'file(description = "", open = "", blocking = TRUE, encoding = "native.enc",'
    ' method = "default", raw = FALSE)',
    ignore=["blocking"],
)
def file(description: str, open_: str, encoding: str) -> Value:
    """A connection to a file. `open` is "r" to read it, "w" to replace it, or "a" to add to it."""
    if not description:
        raise Unsupported("rlike does not support nameless files", hint="Use file(tempfile()).")
    if description == "stdin":
        return connections().add(connections()[0])
    return _added(File(description, encoding), open_)


@builtin(
    'gzfile(description, open = "", encoding = "native.enc", compression = 6)',
    ignore=["compression"],
)
def gzfile(description: str, open_: str, encoding: str) -> Value:
    """A connection that compresses what it writes. Any reader can read such a file by its name.

    Example:
        packed <- tempfile(fileext = ".csv.gz")
        write.csv(women, gzfile(packed), row.names = FALSE)
        head(read.csv(packed), 2)
    """
    return _added(CompressedFile(description, encoding), open_)


def _added(connection: File, open_: str) -> Value:
    if open_:
        connection.open(_mode(open_))
    return connections().add(connection)


@builtin("url(description, ...)")
def url(description: str) -> Value:
    """Not available: download the file in a browser, and read it from your computer."""
    raise Unsupported(
        f"rlike does not read URLs, such as '{description}'",
        hint="Download the file in your browser, and give its path instead.",
    )


@builtin('textConnection(object, open = "r", local = FALSE, name, encoding)', ignore=["encoding"])
def text_connection(
    context: Context, object_: Promise, open_: str, local: bool, name: str | None
) -> Value:
    """Read strings as if they were a file's lines or, with "w", collect lines in a variable."""
    value, mode = object_.value(), _mode(open_ or "r")
    if mode == "r":
        if not isinstance(value, Character):
            raise RError("invalid 'text' argument")
        return connections().add(TextInput(name or deparse_line(object_.expr), value))
    variable = name_of(value)
    if variable is None and value is not NULL:
        raise RError("invalid 'text' argument", hint="Give the variable's name in quotes.")
    env = context.env if local else current().globals
    earlier = env.get(variable) if variable and mode == "a" else None
    output = TextOutput(variable, env)
    output.write("".join(f"{line}\n" for line in as_character(earlier or NULL).tolist()))
    return connections().add(output)


@builtin("textConnectionValue(con)")
def text_connection_value(con: Value) -> Character:
    """The lines written to a text connection so far."""
    connection = connections()[number_of(con)]
    if not isinstance(connection, TextOutput):
        raise RError("'con' is not a textConnection")
    return connection.lines()


@builtin('open(con, open = "r", blocking = TRUE, ...)', generic=True, ignore=["blocking"])
def open_connection(con: Value, open_: str) -> None:
    """Open a connection, so that each read or write carries on from the last."""
    connection = connections()[number_of(con)]
    if connection.mode:
        warn("connection is already open")
    else:
        connection.open(_mode(open_))


@builtin("close(con, ...)", generic=True)
def close(con: Value) -> None:
    """Finish with a connection."""
    number = number_of(con)
    if number < len(_STANDARD):
        raise RError("cannot close standard connections")
    if any(sink.connection is connections()[number] for sink in _sinks()):
        raise RError("cannot close 'output' sink connection", hint="Call sink() first.")
    connections().pop(number).close()


@builtin("closeAllConnections()")
def close_all_connections() -> None:
    """End every sink and close every connection."""
    while _sinks():
        _end_sink()
    for number in list(connections())[len(_STANDARD) :]:
        connections().pop(number).close()


@builtin('isOpen(con, rw = "")')
def is_open(con: Value, rw: str) -> bool:
    """Whether a connection is open: at all, or for "read" or "write"."""
    mode = connections()[number_of(con)].mode
    return bool(mode) and (not rw or (mode == "r") == rw.startswith("r"))


@builtin("summary.connection(object, ...)")
def summarize_connection(object_: Value) -> List:
    """A connection's description, class, mode and state."""
    connection = connections()[number_of(object_)]
    mode = connection.mode
    return List.named(
        {
            "description": connection.description,
            "class": connection.r_class,
            "mode": mode or "r",
            "text": "text",
            "opened": "opened" if mode else "closed",
            "can read": "yes" if mode in ("", "r") else "no",
            "can write": "no" if mode == "r" else "yes",
        }
    )


@builtin("print.connection(x, ...)")
def print_connection(x: Value) -> Invisible:
    """Describe a connection."""
    facts = summarize_connection(x)
    write("A connection with")
    show(Character.from_array(as_character(facts).data[:, None], facts.names, [""]))
    return Invisible(x)


@builtin("flush(con)", ignore=["con"])
@builtin("flush.console()", package="utils")
def flush() -> None:
    """Does nothing, since rlike holds no output back."""


@builtin(
    'readLines(con = stdin(), n = -1L, ok = TRUE, warn = TRUE, encoding = "unknown",'
    " skipNul = FALSE)",
    ignore=["warn", "encoding"],
)
def read_lines(con: Value, n: int, ok: bool) -> Character:
    """The lines of a text file, or the first `n` of them."""
    stream = connection_for(con).reader()
    lines = [
        line.decode(errors="replace").rstrip("\r\n")
        for line in islice(stream, n if n >= 0 else None)
    ]
    if len(lines) < n and not ok:
        raise RError("too few lines read in readLines")
    return Character(lines)


@builtin('readline(prompt = "")')
def readline(prompt: str) -> str:
    """Ask the user for a line of text. In a script the answer is always ""."""
    if not current().interactive:
        write(f"{prompt}\n")
        return ""
    check_allowed()
    try:
        return input(prompt).strip(" \t")
    except EOFError:
        return ""


@builtin(r'writeLines(text, con = stdout(), sep = "\n", useBytes = FALSE)', ignore=["useBytes"])
def write_lines(text: Value, con: Value, sep: str) -> None:
    """Write strings, one to a line, to the console or a file."""
    if not isinstance(text, Character):
        raise RError("can only write character objects", hint="Convert it with as.character().")
    write_text("".join(line + sep for line in text.spelled()), con, append=False)


@builtin(
    'write(x, file = "data", ncolumns = if (is.character(x)) 1 else 5, append = FALSE, sep = " ")'
)
def write_values(x: Value, file: Value, ncolumns: int, append: bool, sep: str) -> None:
    """Write values to a file, a few to a line. With file = "", to the console."""
    call("cat", x, file=file, sep=Character([sep] * (ncolumns - 1) + ["\n"]), append=append)


class _Sink:
    """One diversion of standard output, as `Session.sinks` holds it."""

    def __init__(self, connection: Connection, append: bool, split: bool) -> None:
        session = current()
        self.connection = connection
        self.opened_here = not connection.mode
        if self.opened_here:
            connection.open("a" if append else "w")
        beneath = session.sinks[-1] if session.sinks else lambda text: session.emit(Text(text))
        self.targets: list[Callable[[str], object]] = [beneath] if split else []
        self.targets.append(beneath if isinstance(connection, StandardOutput) else connection.write)

    def __call__(self, text: str) -> None:
        for target in self.targets:
            target(text)


def _sinks() -> list[_Sink]:
    return [sink for sink in current().sinks if isinstance(sink, _Sink)]


def _end_sink() -> None:
    sink = _sinks()[-1]
    current().sinks.remove(sink)
    if sink.opened_here:
        sink.connection.close()


@builtin('sink(file = NULL, append = FALSE, type = "output", split = FALSE)')
def sink(file: Value | None, append: bool, split: bool) -> None:
    """Send what is printed to a file, until sink() is called with no file."""
    if file is not None:
        current().sinks.append(_Sink(connection_for(file, writing=True), append, split))
    elif _sinks():
        _end_sink()
    else:
        warn("no sink to remove")


@builtin('sink.number(type = "output")')
def sink_number() -> int:
    """How many sinks are in use."""
    return len(_sinks())


@builtin(
    'capture.output(..., file = NULL, append = FALSE, type = c("output", "message"),'
    " split = FALSE)",
    package="utils",
)
def capture_output(
    dots: LazyDots,
    file: Value | None,
    append: bool,
    type_: Literal["output", "message"],
    split: bool,
) -> Character | Invisible:
    """What some code prints, as strings or in a file."""
    caught = TextOutput(None, current().globals)
    with _output_into(caught, split) if type_ == "output" else _messages_into(caught):
        for promise in dots.promises:
            if promise.result is None:
                evaluate_and_show(promise.expr, promise.env)
            else:
                show(promise.value())
    if file is None:
        return caught.lines()
    write_text(caught.text(), file, append)
    return Invisible(None)


@contextmanager
def _output_into(connection: Connection, split: bool) -> Iterator[None]:
    sinks = current().sinks
    depth = len(sinks)
    sinks.append(_Sink(connection, append=False, split=split))
    try:
        yield
    finally:
        del sinks[depth:]


@contextmanager
def _messages_into(connection: Connection) -> Iterator[None]:
    session = current()
    emit = session.emit

    def divert(event: Event) -> None:
        if isinstance(event, Message):
            connection.write(event.text)
        else:
            emit(event)

    session.emit = divert
    try:
        yield
    finally:
        session.emit = emit
