"""Choosing an exam's questions, in the course's two parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

from rlike.tutor.banks.templates import Template

PER_PART = 18
"""The course's exam has 15 to 20 questions in each part."""
CHOICE_TYPES = ("choice", "multi")
_WRITTEN_TYPES = ("short", "numeric", "terms", "formula")
_WEIGHTS = {"choice": 3, "short": 4, "numeric": 3}
"""How often a type comes up, beside the rest at 1."""
_MOST_DRAWS = 3
"""Of one live question, where the topics have too few to fill a part."""
_SEED_STEP = 1_000_003


class Draw(NamedTuple):
    template: Template
    seed: int


def part_title(is_choice: bool) -> str:
    return "Part A: multiple choice" if is_choice else "Part B: short answer and interpretation"


def choose_paper(templates: Iterable[Template], seed: int, per_part: int = PER_PART) -> list[Draw]:
    """The course's exam asks for no R, so `code` questions only make up the numbers."""
    pool = sorted({t.id: t for t in templates if not t.follow_up}.values(), key=lambda t: t.id)
    shuffler = Random(seed)
    pool.sort(key=lambda _: shuffler.random())  # unlike shuffle(), fixed across Pythons
    paper: list[Draw] = []
    for types, reserve in ((CHOICE_TYPES, ()), (_WRITTEN_TYPES, ("code",))):
        own = [template for template in pool if template.type in types]
        supplies = [
            [Draw(template, seed) for template in own],
            [Draw(template, seed) for template in pool if template.type in reserve],
            *(
                [Draw(t, seed + n * _SEED_STEP) for t in own if t.live]
                for n in range(1, _MOST_DRAWS)
            ),
        ]
        paper += _fill_part(supplies, per_part, paper)
    return paper


def redrawn(paper: Iterable[Draw], offset: int) -> list[Draw]:
    """The same questions, with other numbers and their options in another order."""
    return [draw._replace(seed=draw.seed + offset) for draw in paper]


def _fill_part(supplies: Iterable[list[Draw]], size: int, earlier: Sequence[Draw]) -> list[Draw]:
    """Each question comes from the topic, and then of the type, that has had least so far."""
    part: list[Draw] = []
    topics = Counter(draw.template.topic for draw in earlier)
    types: Counter[str] = Counter()

    def use(draw: Draw) -> tuple[int, float]:
        template = draw.template
        return topics[template.topic], (types[template.type] + 1) / _WEIGHTS.get(template.type, 1)

    for supply in supplies:
        while supply and len(part) < size:
            draw = min(supply, key=use)
            supply.remove(draw)
            part.append(draw)
            topics[draw.template.topic] += 1
            types[draw.template.type] += 1
    return part
