"""`rlike run` on an R Markdown file: its chunks, as if they were one script."""

from __future__ import annotations

from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING

from rlike.console.report.document import Chunk, read_document
from rlike.console.report.options import define_params, enter_chunk

if TYPE_CHECKING:
    from rlike.console.runner import Runner


def run_chunks(runner: Runner, text: str, file: str) -> bool:
    """Whether all went well. As in knitr, the code runs in the file's own folder."""
    document, keep_going, succeeded = read_document(text, file), runner.keep_going, True
    define_params(document, runner.interpreter)
    with chdir(Path(file).absolute().parent):
        for chunk in document.parts:
            if isinstance(chunk, Chunk) and (succeeded or keep_going):
                options = enter_chunk(chunk, runner.interpreter)
                runner.keep_going = keep_going or options.error
                if options.eval:
                    succeeded &= runner.run(chunk.placed_code, file) or options.error
    return succeeded
