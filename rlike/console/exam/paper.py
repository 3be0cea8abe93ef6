"""The paper that the arguments of `rlike exam` ask for."""

from __future__ import annotations

import sys
from argparse import Namespace

from rlike.console.refusals import Refused
from rlike.console.tutoring.selection import select
from rlike.display.wording import counted
from rlike.tutor.banks.library import Library
from rlike.tutor.exams.papers import CHOICE_TYPES, PER_PART, Draw, choose_paper


def paper_for(library: Library, options: Namespace, seed: int) -> list[Draw]:
    paper = choose_paper(select(library, options.names), seed, options.count or PER_PART)
    if not paper:
        raise Refused("there are no exam questions on that.")
    return paper


def note_if_short(paper: list[Draw], options: Namespace) -> None:
    if len(paper) < 2 * (options.count or PER_PART):
        choices = sum(draw.template.type in CHOICE_TYPES for draw in paper)
        written = counted(len(paper) - choices, "written question")
        print(f"These topics give only {choices} multiple-choice and {written}.", file=sys.stderr)
