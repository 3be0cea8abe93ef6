"""Multiple choice, with one right option or several."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rlike.display.wording import counted
from rlike.tutor.grading.notation import without_preamble
from rlike.tutor.questions import Grade, Option, Question, correct, scored, unreadable


def grade_choice(question: Question, answer: str) -> Grade:
    options = question.options
    chosen = read_choices(answer, options)
    letters = f"from a to {options[-1].letter}"
    if question.template.type == "choice" and len(chosen) != 1:
        return unreadable(f"Answer with one letter, {letters}.")
    if not chosen:
        return unreadable(f"Answer with letters {letters}, separated by commas.")
    right = [option for option in options if option.correct]
    wrongly = [option for option in chosen if not option.correct]
    found = len(chosen) - len(wrongly)
    if found == len(right) and not wrongly:
        return correct()
    remarks = [f"Not ({option.letter}): {option.why}" for option in wrongly]
    if question.template.type == "multi" and found < len(right):
        remarks.append(f"You missed {counted(len(right) - found, 'right option')}.")
    # The share of right options ticked, less the share of wrong ones: ticking all gives 0.
    score = found / len(right) - len(wrongly) / (len(options) - len(right))
    slip = next((option.misconception for option in wrongly if option.misconception), None)
    return scored(score, "\n".join(remarks), slip)


def read_choices(answer: str, options: Sequence[Option]) -> list[Option]:
    """The options meant by "b", "(B)", "a, c", "a and c", "ac" or an option's own words."""
    text = _plain(answer)
    if all(text != _plain(option.text) for option in options):
        text = without_preamble(text)
    by_letter = {option.letter: option for option in options}
    if text in by_letter:
        return [by_letter[text]]
    by_text = {_plain(option.text): option for option in options}
    for option in options:
        if re.fullmatch(rf"(\(?{option.letter}[-.): ]+)?{re.escape(_plain(option.text))}", text):
            return [option]
    parts = [_plain(part) for part in re.split(r"[,;]| and ", text)]
    if all(part in by_text and part not in by_letter for part in parts):
        return [option for option in options if _plain(option.text) in parts]
    words = re.findall(r"[^-\s,;&+/().]+", re.sub(r"\b(and|options?)\b", " ", text))
    letters = "".join(words)
    if set(letters) <= set(by_letter) and all(len(set(word)) == len(word) for word in words):
        return [option for option in options if option.letter in letters]
    return []


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip("\"'").rstrip(".")
