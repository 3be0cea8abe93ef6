"""`explain(m)`: a fitted model in plain words. The default reads only the uniform tables."""

from __future__ import annotations

import textwrap

from rlike.display.wording import listed, percent, plain
from rlike.plugin.assessment import confusion_of, errors_of, reliance
from rlike.plugin.fitted import FittedModel, fitted_model
from rlike.runtime import Invisible, builtin, write_lines
from rlike.values import Character, Value, levels_of, option, row_count
from rlike.values.factors import level_counts

R_PACKAGE = "rlike"

_OPTIMISM = "These are the rows that it learnt from, so expect it to do worse on new ones."


@builtin("explain(model, ...)", generic=True)
def explain(model: Value) -> Value:
    """Read a fitted model in plain words, with its own numbers. Then try `quiz(model)`.

    Example:
        m <- glm(survived ~ age + gender, binomial, titanic)
        explain(m)
    """
    fitted = fitted_model(model)
    return explanation(overview(fitted), performance(fitted), influences(fitted))


@builtin("print.explanation(x, ...)")
def print_explanation(x: Character) -> Invisible:
    """Show an explanation, wrapped to the console's width."""
    paragraphs = ["\n".join(map(_wrapped, text.splitlines())) for text in x.tolist() if text]
    write_lines(["\n\n".join(paragraphs)])
    return Invisible(x)


def _wrapped(line: str) -> str:
    indent = "  " if line.startswith("- ") else ""
    return textwrap.fill(
        line,
        option("width", 80),
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def explanation(*paragraphs: str | None) -> Value:
    """What an `explain` method returns. A line that starts with "- " is an item in a list."""
    return Character([text for text in paragraphs if text]).with_class("explanation")


def overview(model: FittedModel, title: str | None = None) -> str:
    """What the model predicts, from what. `title` is for one more exact than its kind's."""
    subject, rows = f"This {title or model.kind.title}", f"{row_count(model.data):,} rows"
    inputs = listed(model.predictors) or "no predictors"
    if model.task == "clustering":
        return f"{subject} groups {rows} that are alike in {inputs}. It has no outcome to predict."
    if model.task == "reduction":
        return f"{subject} condenses {inputs}, over {rows}. It has no outcome to predict."
    outcome = str(model.response)
    if model.task == "classification":
        outcome += f" ({listed(model.levels).replace(' and ', ' or ')})"
    return f"{subject} predicts {outcome} from {inputs}. It was fitted to {rows}."


def performance(model: FittedModel) -> str | None:
    """How well it does on the training rows, beside a guess that uses no predictors."""
    if model.kind.predict is None or model.task == "reduction":
        return None
    if model.task == "clustering":
        clusters = model.classes()
        sizes = level_counts(clusters)
        return (
            f"Its {len(levels_of(clusters))} clusters hold {listed(f'{n:,}' for n in sizes)} rows."
            " Their numbers are only labels, with no order."
        )
    return f"{_accuracy(model) if model.task == 'classification' else _errors(model)} {_OPTIMISM}"


def _errors(model: FittedModel) -> str:
    errors = errors_of(model)
    return (
        f"Its typical miss (RMSE) is {plain(errors.rmse)}, in the units of {model.response}."
        f" Guessing the average for every row would miss by {plain(errors.baseline_rmse)}."
    )


def _accuracy(model: FittedModel) -> str:
    table, levels = confusion_of(model), model.levels
    rule = "At a cut-off of 0.5, it" if model.has_probabilities and len(levels) == 2 else "It"
    text = (
        f"{rule} classifies {table.correct:,} of {table.total:,} rows correctly"
        f" ({percent(table.accuracy)}). Always guessing {levels[table.majority]} would get"
        f" {percent(table.baseline)}"
        + ("." if table.accuracy > table.baseline else ", so this is no better.")
    )
    if len(levels) != 2:
        return text
    return (
        f"{text} It finds {percent(table.recall(1))} of the rows where {model.response} is"
        f" {levels[1]} (sensitivity), and {percent(table.recall(0))} of those where it is"
        f" {levels[0]} (specificity)."
    )


def influences(model: FittedModel) -> str | None:
    """Which predictors move the predictions most."""
    if model.kind.predict is None or model.response is None or len(model.predictors) < 2:
        return None
    shifts = reliance(model)
    used = [name for name, shift in shifts.items() if shift > 0]
    if not used:
        return "Its predictions do not depend on any predictor."
    text = f"Shuffling one predictor at a time moves its predictions most for {used[0]}"
    text += f", then {listed(used[1:3])}." if used[1:] else "."
    if unused := [name for name in shifts if name not in used]:
        text += f" It makes no difference for {listed(unused)}."
    return f"{text} That shows what the model relies on, and not what causes {model.response}."
