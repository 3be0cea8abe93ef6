"""Questions for `quiz(m)` about one fitted classifier."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

import numpy as np

from rlike.plugin.api import (
    Double,
    FittedModel,
    List,
    ModelFrame,
    ModelQuestion,
    NumberQuestion,
    plain,
)
from rlike_classifiers import cases
from rlike_classifiers.exact_bayes import matching_counts
from rlike_classifiers.working import described, naive_factors, product

_BY_HAND = 4
"""The most predictors that a student is asked to multiply."""


def questions(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    if model.kind.name not in ("lda", "qda", "naiveBayes", "exact_bayes"):
        return
    frame, level = cases.kept_frame(model.value), rng.choice(model.levels)
    row = frame.take(np.array([rng.randrange(frame.size)]))
    if model.kind.name == "naiveBayes":
        yield from _naive(model.value, row, level)
    elif model.kind.name == "exact_bayes":
        counts = matching_counts(frame, row)[0]
        count = counts[model.levels.index(level)]
        yield NumberQuestion(
            f"By exact Bayes, what is the probability of {level} given {described(row)}?",
            answer=count / counts.sum(),
            solution=f"Of the {counts.sum()} rows that match, {count} are {level}.",
            slips=[(count / frame.size, "Divide by the rows that match, not by all the rows.")],
            show="tidy(m)",
        )
    else:
        prior = model.value.field("prior", Double).data[model.levels.index(level)]
        yield NumberQuestion(
            f"Before it sees any predictor, what probability does the model give to {level}?",
            answer=prior,
            solution="That is the class's prior, which by default is its share of the rows.",
            slips=[(1 / len(model.levels), "That would be so only with equal priors.")],
            show="m",
        )


def _naive(model: List, row: ModelFrame, level: str) -> Iterator[ModelQuestion]:
    columns = row.predictors.values()
    if len(columns) > _BY_HAND or not all(map(cases.is_categorical, columns)):
        return
    factors = naive_factors(model, row)
    scores = {name: product(each) for name, each in factors.items()}
    if not all(score > 0 for score in scores.values()):
        return
    total = sum(scores.values())
    yield NumberQuestion(
        f"By naive Bayes, what is the probability of {level} given {described(row)}?",
        answer=scores[level] / total,
        solution=f"For {level}, {' * '.join(factor.text for factor in factors[level])} ="
        f" {plain(scores[level])}. Divide by the sum of this over all classes, {plain(total)}.",
        slips=[(scores[level], "That is the numerator. Divide by its sum over all classes.")],
        show="m",
    )
