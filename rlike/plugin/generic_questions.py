"""The questions that `quiz(m)` can ask about any model, from its predictions alone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random

from rlike.display.wording import decimals_for, listed, percent, plain
from rlike.plugin.assessment import Confusion, confusion_of, errors_of
from rlike.plugin.discovery import installed_plugins
from rlike.plugin.fitted import FittedModel
from rlike.plugin.kinds import Task
from rlike.plugin.questions import ChoiceQuestion, ModelQuestion, NumberQuestion, TermsQuestion
from rlike.runtime import call, current, note
from rlike.values import Value, codes_of, levels_of, row_labels
from rlike.values.errors import InternalError, RError
from rlike.values.factors import level_counts

_TASKS: dict[Task, tuple[str, str]] = {
    "regression": ("It predicts a number", "a numeric outcome"),
    "classification": ("It predicts a class", "an outcome that is a category"),
    "clustering": ("It groups similar rows", "no outcome, and gives each row a group"),
    "reduction": ("It condenses many columns", "no outcome, and gives each row a few scores"),
}
_MOST_NAMES_TO_TYPE = 6


def questions_about(model: FittedModel, rng: Random) -> list[ModelQuestion]:
    """The plugins' questions, and then the generic ones. Those without an answer are left out."""
    answers = installed_plugins().answers("rlike_questions", model=model, rng=rng)
    questions = [question for _, own in answers for question in own]
    try:
        with current().conditions.unobserved():
            questions += list(_generic(model, rng))
    except RError as error:
        if isinstance(error, InternalError) or not questions:
            raise
        note(f"There are no questions on this model's predictions: {error.message}.")
    return [q for q in questions if not isinstance(q, NumberQuestion) or math.isfinite(q.answer)]


def _generic(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    if model.kind.predict is not None and model.task in _BY_TASK:
        yield from _BY_TASK[model.task](model, rng)
    if model.response is not None and model.predictors:
        yield _new_rows(model)
    if model.response is not None and 1 < len(model.predictors) <= _MOST_NAMES_TO_TYPE:
        yield TermsQuestion(
            "Which columns must a new row have for this model to predict it?",
            list(model.predictors),
            f"It needs its predictors, {listed(model.predictors)}. It does not need"
            f" {model.response}, which is what it predicts.",
            hint="Look right of the ~.",
            show=call("getCall", model.value),
        )
    right, has = _TASKS[model.task]
    yield ChoiceQuestion(
        f"What does this {model.kind.title} do?",
        right,
        f"This model has {has}" + (f": {model.response}." if model.response else "."),
        {
            text: f"That would be a model with {why}."
            for text, why in _TASKS.values()
            if text != right
        },
        hint="Does it have an outcome, and of what kind?",
        show=call("getCall", model.value),
    )


def _new_rows(model: FittedModel) -> ChoiceQuestion:
    return ChoiceQuestion(
        f"How can you best tell how well this model will predict {model.response} for new cases?",
        "Score it on rows that were held out of the fitting",
        "A model fits some of the noise in its own rows, so only unseen rows give a fair test.",
        {
            "Score it on the rows that it was fitted to": "That flatters it: it has seen them.",
            "Add predictors until the training error stops falling": "That invites overfitting.",
            "Fit it again, and see whether the result repeats": "A poor fit can repeat exactly.",
        },
    )


def _about_numbers(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    observed, predicted, errors = model.observed().data, model.numbers(), errors_of(model)
    if not errors.rmse > 1e-9 * errors.baseline_rmse > 0:
        return
    row, places = rng.randrange(len(observed)), decimals_for(errors.rmse)
    actual, guess = round(float(observed[row]), places), round(float(predicted[row]), places)
    yield NumberQuestion(
        f"In row {row_labels(model.data).data[row]}, {model.response} is {plain(actual, 12)} and"
        f" the model predicts {plain(guess, 12)}. What is that row's prediction error (residual)?",
        actual - guess,
        f"Actual less predicted: {plain(actual, 12)} - {plain(guess, 12)}"
        f" = {plain(round(actual - guess, places), 12)}.",
        places,
        [(guess - actual, "The sign is reversed: a residual is actual less predicted.")],
        "It is positive where the model predicts too little.",
    )
    rmse, baseline = (round(x, decimals_for(x, 4)) for x in (errors.rmse, errors.baseline_rmse))
    ratio = rmse / baseline
    yield NumberQuestion(
        f"The model's RMSE is {plain(errors.rmse)}. Predicting the mean for every row has an RMSE"
        f" of {plain(errors.baseline_rmse)}. What share of the variance in {model.response} does"
        " the model explain?",
        1 - ratio**2,
        f"1 - ({plain(errors.rmse)} / {plain(errors.baseline_rmse)})^2 = {1 - ratio**2:.2f}.",
        2,
        [
            (1 - ratio, "Variance is in squared units, so square the ratio first."),
            (ratio**2, "That is the share left unexplained."),
        ],
        "R-squared compares squared errors.",
    )


def _about_classes(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    table, levels = confusion_of(model), model.levels
    shown = call("table", actual=model.observed(), predicted=model.classes())
    yield NumberQuestion(
        "This is the model's confusion table on its training rows. What is its accuracy?",
        table.accuracy,
        f"The diagonal over the total: {table.correct} / {table.total} = {table.accuracy:.3f}.",
        slips=[(1 - table.accuracy, "That is the error rate.")],
        hint="The correct predictions are on the diagonal.",
        show=shown,
    )
    yield _sensitivity(model, table, 1 if len(levels) == 2 else rng.randrange(len(levels)), shown)
    yield NumberQuestion(
        "What accuracy would you get with no model, by always guessing the commonest class?",
        table.baseline,
        f"{table.counts[table.majority].sum()} of {table.total} rows are {levels[table.majority]}:"
        f" {table.baseline:.3f}. Judge the model's {percent(table.accuracy)} against that.",
        slips=[
            (table.accuracy, "That is the model's own accuracy."),
            (table.counts.sum(axis=0).max() / table.total, "Add up actual classes, not predicted."),
        ],
        hint="Add up each actual class.",
        show=shown,
    )
    if model.has_probabilities and len(levels) == 2:
        yield from _about_cutoff(model, rng)


def _sensitivity(model: FittedModel, table: Confusion, level: int, shown: Value) -> NumberQuestion:
    levels = model.levels
    hits, actual = table.counts[level, level], table.counts[level].sum()
    slips = [(table.accuracy, "That is the accuracy, over all the classes.")]
    if guessed := table.counts[:, level].sum():
        slips.append((hits / guessed, "That is the precision: you divided by the predicted total."))
    if len(levels) == 2:
        slips.append((table.recall(0), f"That is the specificity, the rate for {levels[0]}."))
    return NumberQuestion(
        f"Count {model.response} = {levels[level]} as positive. What is the sensitivity?",
        table.recall(level),
        f"Of the {actual} rows that really are {levels[level]}, the model finds {hits}:"
        f" {hits} / {actual} = {table.recall(level):.3f}.",
        slips=slips,
        hint="Use only the rows that really are positive.",
        show=shown,
    )


def _about_cutoff(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    cutoff, chances = rng.choice([0.2, 0.3, 0.7, 0.8]), model.numbers()
    truth, event = codes_of(model.observed()) == 1, model.levels[1]
    before, after = ((chances[truth] > c).mean() for c in (0.5, cutoff))
    spared = [(chances[~truth] <= c).mean() for c in (0.5, cutoff)]
    if before == after or spared[0] == spared[1]:
        return
    options = ["Sensitivity rises and specificity falls", "Sensitivity falls and specificity rises"]
    right, reverse = options if cutoff < 0.5 else options[::-1]
    shift = f"{'More' if cutoff < 0.5 else 'Fewer'} rows are called {event}"
    trade = f"{shift}, which helps with one class and hurts with the other."
    yield ChoiceQuestion(
        f"You move the cut-off for predicting {event} from 0.5 to {cutoff}. What happens?",
        right,
        f"Sensitivity goes from {percent(before)} to {percent(after)}, and specificity from"
        f" {percent(spared[0])} to {percent(spared[1])}.",
        {reverse: f"It is the other way. {shift}.", "Both rise": trade, "Both fall": trade},
        hint=f"Will more rows be called {event} than before, or fewer?",
    )


def _about_clusters(model: FittedModel, rng: Random) -> Iterator[ModelQuestion]:
    clusters = model.classes()
    sizes, labels = level_counts(clusters), levels_of(clusters)
    chosen = rng.randrange(len(labels))
    yield NumberQuestion(
        f"What share of the rows is in cluster {labels[chosen]}?",
        sizes[chosen] / sizes.sum(),
        f"{sizes[chosen]} / {sizes.sum()} = {sizes[chosen] / sizes.sum():.3f}.",
        slips=[(1 / len(labels), "Clusters need not be equal in size.")],
        show=call("table", cluster=clusters),
    )
    yield ChoiceQuestion(
        "What does a cluster's number tell you?",
        "Nothing: it is only a label",
        "Describe a cluster by its members. Another run may number the same groups differently.",
        {
            "Its rank by size": "The numbers follow no order.",
            "How tight the cluster is": "That takes the distances within it.",
            "The class that its rows truly belong to": "Clustering sees no true classes.",
        },
    )


_BY_TASK = {
    "regression": _about_numbers,
    "classification": _about_classes,
    "clustering": _about_clusters,
}
