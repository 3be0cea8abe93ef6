"""`rlike progress`: mastery by topic, what is due, repeated mistakes and exams."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from rlike.console.files import write_file
from rlike.console.refusals import Refused
from rlike.console.tutoring.arguments import add_bank_option, add_exam_date_option
from rlike.console.tutoring.exam_date import exam_countdown, set_exam_date
from rlike.console.tutoring.selection import library_with, report_faults
from rlike.console.tutoring.storage import open_store
from rlike.console.tutoring.text import bar, printable, text_width, wrapped
from rlike.display.wording import counted
from rlike.tutor.exams.records import ExamSummary, exams_in, items_of
from rlike.tutor.exams.results import results_of
from rlike.tutor.progress.report import Report, TopicProgress, report
from rlike.tutor.progress.store import Store
from rlike.tutor.wording import out_of

_FORMATS = ("csv", "html")
_MOST_SHOWN = 5
"""Of the mistakes and of the exams. The exports have them all."""


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    with open_store(for_reading=True) as store:
        _run(store, options)
    return 0


def _run(store: Store, options: Namespace) -> None:
    if options.exam_date is not None:
        print(set_exam_date(store, options.exam_date))
        return
    library = library_with(options.bank)
    report_faults(library)
    figures = report(store, library)
    if options.export or options.output:
        _export(store, figures, options)
    if options.json:
        print(json.dumps(_as_json(figures), default=str))
    elif not (options.export or options.output):
        print("\n\n".join(_paragraphs(figures)))


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="rlike progress", description="See how your studying is going.")
    add = parser.add_argument
    add("--json", action="store_true", help="as one JSON object")
    add("--export", choices=_FORMATS, help="every answer as CSV, or one page to hand in")
    add("-o", "--output", type=Path, metavar="FILE", help="where to export it")
    add("--name", default="", help="your name, for the top of the page")
    add_exam_date_option(parser)
    add_bank_option(parser)
    return parser


def _export(store: Store, figures: Report, options: Namespace) -> None:
    from rlike.tutor.exports.pages import results_page
    from rlike.tutor.exports.spreadsheet import attempts_csv

    path = options.output or Path(f"results.{options.export}")
    kind = options.export or path.suffix.lower().removeprefix(".")
    if kind not in _FORMATS:
        raise Refused(f"say what to write in {path}, with --export csv or --export html.")
    if kind == "csv":
        write_file(path, attempts_csv(store.entries()))
    else:
        finished = [exam for exam in exams_in(store) if exam.finished]
        last = max(finished, key=lambda exam: (exam.finished, exam.id), default=None)
        latest = results_of(last, items_of(store, last)) if last else None
        write_file(path, results_page(figures, latest, options.name))
    if not options.json:
        print(f"Wrote {path}.")


def _as_json(figures: Report) -> dict[str, object]:
    return {
        name: [row._asdict() for row in value] if isinstance(value, list) else value
        for name, value in figures._asdict().items()
    }


def _paragraphs(figures: Report) -> Iterator[str]:
    yield wrapped(" ".join(_overview(figures)))
    yield printable("\n".join(_topic_table(figures.topics)))
    if figures.attempts:
        yield wrapped(
            "Mastery is the share of a topic's questions that you got right the last time they"
            " were asked. Right is the average of all your first tries."
        )
    if slips := figures.misconceptions[:_MOST_SHOWN]:
        lines = (
            f"- {s.misconception}, {s.times} times: {' '.join(s.feedback.split())}"
            f"\n  Practise it: rlike quiz {s.question}"
            for s in slips
        )
        yield wrapped("\n".join(["Mistakes that you have repeated:", *lines]))
    if figures.exams:
        yield printable("\n".join(["Mock exams:", *map(_exam_line, figures.exams[-_MOST_SHOWN:])]))


def _overview(figures: Report) -> Iterator[str]:
    if not figures.attempts:
        yield "You have not answered anything yet. To begin, run 'rlike quiz'."
    else:
        yield f"You have given {counted(figures.attempts, 'answer')}."
    if figures.due:
        yield f"{counted(figures.due, 'question')} due: run 'rlike quiz'."
    elif figures.next_due:
        yield f"No review is due until {figures.next_due}."
    if figures.attempts and (unseen := sum(t.questions - t.seen for t in figures.topics)):
        yield f"You have yet to see {counted(unseen, 'question')}."
    if figures.exam_date:
        yield exam_countdown(figures.exam_date, figures.today)


def _topic_table(topics: Sequence[TopicProgress]) -> Iterator[str]:
    width = max(map(len, ["Topic", *(topic.topic for topic in topics)]))
    bar_width = max(5, min(20, text_width() - width - 29))
    yield f"{'Topic':{width}}  {'Mastery':{bar_width + 5}}  {'Seen':>7}  Right  Due"
    for topic in topics:
        seen = f"{topic.seen}/{topic.questions}"
        right = "-" if topic.accuracy is None else f"{topic.accuracy:.0%}"
        mastery = f"{bar(topic.mastery, bar_width)} {topic.mastery:4.0%}"
        yield f"{topic.topic:{width}}  {mastery}  {seen:>7}  {right:>5}  {topic.due or '-':>3}"


def _exam_line(exam: ExamSummary) -> str:
    if exam.points is None or exam.out_of is None:
        outcome = f"not finished, {exam.answered} of {exam.questions} answered"
    else:
        outcome = out_of(exam.points, exam.out_of)
    topics = exam.topics or "every topic"
    return f"{exam.number:3}. {exam.started[:10]}  {outcome}; {topics}, seed {exam.seed}"
