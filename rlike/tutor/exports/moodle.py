"""Moodle XML, as https://docs.moodle.org/en/Moodle_XML_format describes it."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from rlike.tutor.exports.markup import add, prose_html, question_html, xml_bytes
from rlike.tutor.exports.versions import Target, Version, numeral, targets
from rlike.tutor.feedback import worked_solution
from rlike.tutor.grading.numbers import allowance
from rlike.tutor.questions import NumberKey, Question


def moodle_xml(title: str, versions: Sequence[Version]) -> bytes:
    """Each version is a category of its own."""
    quiz = Element("quiz")
    folder = title.replace("/", "//")  # a single slash would start a subcategory
    for version in versions:
        category = add(quiz, "question", type="category")
        add(category, "category/text", f"$course$/{folder}/Version {version.number}")
        for number, question in enumerate(version.questions, start=1):
            _add_question(quiz, question, f"{version.number}.{number:02} {question.id}")
    return xml_bytes(quiz)


def _add_question(quiz: Element, question: Question, name: str) -> None:
    key = question.key
    kind = "numerical" if isinstance(key, NumberKey) else "essay"
    element = add(quiz, "question", type="multichoice" if question.options else kind)
    add(element, "name/text", name)
    plots = {f"plot{number}.png": plot for number, plot in enumerate(question.plots, start=1)}
    images = [f"@@PLUGINFILE@@/{file}" for file in plots]
    text = _add_html(
        element, "questiontext", question_html(question.prompt, question.output, images)
    )
    for file, plot in plots.items():
        add(text, "file", b64encode(plot).decode(), name=file, path="/", encoding="base64")
    _add_html(element, "generalfeedback", prose_html(worked_solution(question)))
    add(element, "defaultgrade", "1")
    if question.options:
        _add_options(element, question)
    elif isinstance(key, NumberKey):
        _add_numbers(element, question, key)
    else:
        _add_essay(element, question)


def _add_options(element: Element, question: Question) -> None:
    is_single = question.template.type == "choice"
    add(element, "single", "true" if is_single else "false")
    add(element, "shuffleanswers", "0")  # the solution names options by letter
    add(element, "answernumbering", "abc")
    right = sum(option.correct for option in question.options)
    penalty = 0 if is_single else -_listed_grade(len(question.options) - right)
    for option in question.options:
        fraction = numeral(round(_listed_grade(right) if option.correct else penalty, 5))
        answer = _add_html(element, "answer", prose_html(option.text), fraction=fraction)
        _add_html(answer, "feedback", prose_html(option.why))


def _listed_grade(sharers: int) -> float:
    """Moodle imports only grades from its list, which has each share down to a tenth, and 5%."""
    return 100 / sharers if sharers <= 10 else 10 if sharers < 15 else 5


def _add_numbers(element: Element, question: Question, key: NumberKey) -> None:
    for target in targets(question, key):
        _add_number(element, target, "100", "")
    for slip in question.misconceptions:
        value = float(slip.answer)
        _add_number(element, Target(value, allowance(value, question.template)), "0", slip.feedback)


def _add_number(element: Element, target: Target, fraction: str, feedback: str) -> None:
    answer = add(element, "answer", fraction=fraction)
    add(answer, "text", numeral(target.value))
    add(answer, "tolerance", numeral(target.margin))
    _add_html(answer, "feedback", prose_html(feedback))


def _add_essay(element: Element, question: Question) -> None:
    """Moodle cannot tell that two equations, or two lists of terms, are the same."""
    add(element, "responseformat", "plain")
    add(element, "responserequired", "1")
    add(element, "responsefieldlines", "5")
    add(element, "attachments", "0")
    add(element, "attachmentsrequired", "0")
    _add_html(element, "graderinfo", prose_html(worked_solution(question)))
    _add_html(element, "responsetemplate", "")


def _add_html(parent: Element, tag: str, html: str, **attributes: str) -> Element:
    element = add(parent, tag, **attributes, format="html")
    add(element, "text", html)
    return element
