"""`rlike report FILE -o OUT.html`"""

from __future__ import annotations

from argparse import ArgumentParser
from contextlib import chdir
from pathlib import Path

from rlike.console.files import read_script, write_file
from rlike.console.report import is_markdown
from rlike.console.report.document import read_document
from rlike.console.report.knitting import Knitter
from rlike.console.report.page import render_page
from rlike.console.screen import Screen
from rlike.runtime.events import Failed
from rlike.values import RError

_SUFFIXES = (".html", ".htm")


def main(argv: list[str]) -> int:
    parser = ArgumentParser(
        prog="rlike report", description="Write one web page with a file's code, output and plots."
    )
    parser.add_argument("file", metavar="FILE", help="an R script or an R Markdown file")
    parser.add_argument("-o", "--output", metavar="OUT.html", type=Path, help="default: FILE.html")
    parser.add_argument("--keep-going", action="store_true", help="carry on after an error")
    options = parser.parse_args(argv)
    screen = Screen()
    try:
        return _report(options.file, options.output, Knitter(screen, keep_going=options.keep_going))
    except RError as error:
        screen.show(Failed(error))
        return 1


def _report(file: str, output: Path | None, knitter: Knitter) -> int:
    with knitter.interpreter.active():
        document = read_document(read_script(file), file)
    source = Path(file).resolve()
    output = (output or source.with_suffix(".html")).absolute()
    if output.suffix.lower() not in _SUFFIXES or output.resolve() == source:
        raise RError(
            f"the report cannot be saved as '{output.name}'",
            hint="Give it a new name that ends in .html. Word opens such a file.",
        )
    with chdir(source.parent if is_markdown(file) else Path.cwd()):
        report = knitter.knit(document)
    write_file(output, render_page(report, source).encode(errors="replace"))
    knitter.screen.say(f"Report saved to {output}" + ", with an error in it" * report.failed)
    return int(report.failed)
