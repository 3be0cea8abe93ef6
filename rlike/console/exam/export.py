"""`rlike exam --export`: versions of an exam, for paper or for a course site."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from rlike.console.exam.paper import note_if_short, paper_for
from rlike.console.files import write_file
from rlike.console.refusals import Refused
from rlike.console.tutoring.arguments import seed_or_fresh
from rlike.display.wording import counted, listed
from rlike.tutor.banks.library import Fault, Library
from rlike.tutor.engine import Tutor
from rlike.tutor.exams.papers import Draw, redrawn
from rlike.tutor.exports.moodle import moodle_xml
from rlike.tutor.exports.pages import exam_page, key_page
from rlike.tutor.exports.qti import qti_zip
from rlike.tutor.exports.versions import Version
from rlike.tutor.questions import Question

_USUAL_FILES = {"html": "exam.html", "moodle": "exam.xml", "qti": "exam.zip"}


def export(library: Library, tutor: Tutor, options: Namespace) -> None:
    path: Path = options.output or Path(_USUAL_FILES[options.export])
    if path.is_dir():
        raise Refused(
            f"{path} is a folder. Name a file, such as {path / _USUAL_FILES[options.export]}."
        )
    if not path.parent.is_dir():
        raise Refused(f"cannot write {path}: there is no folder {path.parent}.")
    if options.minutes and options.export == "moodle":
        raise Refused("Moodle XML cannot hold a time limit. Set it in the quiz's own settings.")
    seed = seed_or_fresh(options.seed)
    versions = list(_versions(library, tutor, options, seed))
    files = _files(path, versions, options)
    for place, data in files.items():
        write_file(place, data)
    print(
        f"Wrote {listed(map(str, files))}: {counted(len(versions), 'version')}, from seed {seed}."
    )


def _versions(library: Library, tutor: Tutor, options: Namespace, seed: int) -> Iterator[Version]:
    first = paper_for(library, options, seed)
    note_if_short(first, options)
    for offset in range(options.versions or 1):
        if options.same_questions:
            paper = redrawn(first, offset)
        else:
            paper = paper_for(library, options, seed + offset)
        yield Version(offset + 1, seed + offset, list(_built(paper, tutor)))


def _built(paper: list[Draw], tutor: Tutor) -> Iterator[Question]:
    for question in tutor.build_ahead(paper):
        if isinstance(question, Fault):
            raise Refused(f"nothing was written, because a question is faulty. {question}")
        yield question


def _files(path: Path, versions: list[Version], options: Namespace) -> dict[Path, bytes]:
    title = options.title or "Business analytics exam"
    if options.export == "moodle":
        return {path: moodle_xml(title, versions)}
    if options.export == "qti":
        return {path: qti_zip(title, versions, options.minutes)}
    return {
        path: exam_page(title, versions, options.minutes),
        path.with_stem(f"{path.stem}-key"): key_page(title, versions),
    }
