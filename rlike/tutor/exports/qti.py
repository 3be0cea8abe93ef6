"""A QTI 1.2 package, with the question types and layout that Canvas imports."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from hashlib import sha256
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from rlike.tutor.exports.markup import add, prose_html, question_html, xml_bytes
from rlike.tutor.exports.versions import Version, numeral, targets
from rlike.tutor.feedback import worked_solution
from rlike.tutor.questions import NumberKey, Question

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_FILE_BASE = "%24IMS-CC-FILEBASE%24"
_RESPONSE, _FEEDBACK = "response1", "general_fb"
_CANVAS_TYPES = {
    "choice": "multiple_choice_question",
    "multi": "multiple_answers_question",
    "numeric": "numerical_question",
}


def qti_zip(title: str, versions: Sequence[Version], minutes: float | None = None) -> bytes:
    """Each version is a quiz of its own."""
    manifest = Element("manifest", xmlns=_PACKAGE, identifier=_ident(title, *map(_gist, versions)))
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    files: dict[str, bytes] = {}
    for version in versions:
        name = f"{title}, version {version.number}"
        ident = _ident(name, _gist(version))
        path = f"{ident}/{ident}.xml"
        files[path] = xml_bytes(_assessment(version, name, ident, minutes))
        add(add(resources, "resource", identifier=ident, type="imsqti_xmlv1p2"), "file", href=path)
    images = {_image_path(p): p for v in versions for q in v.questions for p in q.plots}
    for path in images:
        image = add(resources, "resource", identifier=_ident(path), type="webcontent", href=path)
        add(image, "file", href=path)
    return _zipped({"imsmanifest.xml": xml_bytes(manifest), **files, **images})


def _assessment(version: Version, title: str, ident: str, minutes: float | None) -> Element:
    root = Element("questestinterop", xmlns=_QTI)
    assessment = add(root, "assessment", ident=ident, title=title)
    limit = {"qmd_timelimit": numeral(max(1, round(minutes)))} if minutes else {}
    _add_fields(add(assessment, "qtimetadata"), {"cc_maxattempts": "1", **limit})
    section = add(assessment, "section", ident="root_section")
    for number, question in enumerate(version.questions, start=1):
        item = add(section, "item", ident=f"{ident}_{number}", title=f"Question {number}")
        kind = _CANVAS_TYPES.get(question.template.type, "essay_question")
        fields = {"question_type": kind, "points_possible": "1"}
        _add_fields(add(item, "itemmetadata/qtimetadata"), fields)
        _add_presentation(item, question)
        _add_marking(item, question)
        feedback = add(add(item, "itemfeedback", ident=_FEEDBACK), "flow_mat")
        _add_html(feedback, prose_html(worked_solution(question)))
    return root


def _add_presentation(item: Element, question: Question) -> None:
    presentation = add(item, "presentation")
    images = [f"{_FILE_BASE}/{_image_path(plot)}" for plot in question.plots]
    _add_html(presentation, question_html(question.prompt, question.output, images))
    if question.options:
        cardinality = "Multiple" if question.template.type == "multi" else "Single"
        response = add(presentation, "response_lid", ident=_RESPONSE, rcardinality=cardinality)
        choices = add(response, "render_choice")
        for option in question.options:
            # Canvas shows no letters, and the solution names options by them.
            label = add(choices, "response_label", ident=_choice(item, option.letter))
            _add_html(label, prose_html(f"({option.letter}) {option.text}"))
    else:
        response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
        kind = "Decimal" if isinstance(question.key, NumberKey) else "String"
        add(add(response, "render_fib", fibtype=kind), "response_label", ident="answer1")


def _add_marking(item: Element, question: Question) -> None:
    marking = add(item, "resprocessing")
    add(
        marking, "outcomes/decvar", varname="SCORE", vartype="Decimal", minvalue="0", maxvalue="100"
    )
    always = add(marking, "respcondition", **{"continue": "Yes"})  # so it must come first
    add(always, "conditionvar/other")
    add(always, "displayfeedback", feedbacktype="Response", linkrefid=_FEEDBACK)
    if isinstance(question.key, NumberKey):
        for value, margin in targets(question, question.key):
            either = add(_add_full_marks(marking), "or")
            add(either, "varequal", numeral(value), respident=_RESPONSE)
            between = add(either, "and")
            add(between, "vargte", numeral(value - margin), respident=_RESPONSE)
            add(between, "varlte", numeral(value + margin), respident=_RESPONSE)
    elif question.template.type == "multi":
        every = add(_add_full_marks(marking), "and")
        for option in question.options:
            test = "varequal" if option.correct else "not/varequal"
            add(every, test, _choice(item, option.letter), respident=_RESPONSE)
    elif question.options:
        right = _choice(item, question.answer)
        add(_add_full_marks(marking), "varequal", right, respident=_RESPONSE)


def _add_full_marks(marking: Element) -> Element:
    """Gives the place for the condition that earns them."""
    rule = add(marking, "respcondition", **{"continue": "No"})
    condition = add(rule, "conditionvar")
    add(rule, "setvar", "100", action="Set", varname="SCORE")
    return condition


def _add_fields(metadata: Element, fields: Mapping[str, str]) -> None:
    for label, entry in fields.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _add_html(parent: Element, html: str) -> None:
    add(parent, "material/mattext", html, texttype="text/html")


def _choice(item: Element, letter: str) -> str:
    return f"{item.get('ident')}_{letter}"


def _image_path(plot: bytes) -> str:
    return f"images/{sha256(plot).hexdigest()[:16]}.png"


def _gist(version: Version) -> str:
    return repr([(question.id, question.seed, question.prompt) for question in version.questions])


def _ident(*parts: str) -> str:
    """Canvas can overwrite a quiz that has the same identifier, so it follows the contents."""
    return "g" + sha256(repr(parts).encode()).hexdigest()[:24]


def _zipped(files: Mapping[str, bytes]) -> bytes:
    archive = BytesIO()
    with ZipFile(archive, "w") as package:
        for path, data in files.items():
            package.writestr(ZipInfo(path), data, ZIP_DEFLATED)  # undated, so a seed repeats it
    return archive.getvalue()
