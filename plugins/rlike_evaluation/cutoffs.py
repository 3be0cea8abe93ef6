"""`cutoff_table`: what each cutoff would do, and which is best."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Atomic,
    Double,
    Environment,
    Integer,
    List,
    Logical,
    Promise,
    RError,
    Value,
    Vector,
    as_factor,
    builtin,
    codes_of,
    deparse_line,
    drop_unused_levels,
    evaluate,
    fitted_model,
    is_frame,
    levels_of,
    listed,
    make_frame,
    match_choice,
    note,
    numbers_of,
    row_count,
)
from rlike_evaluation.counts import Counts, class_position

R_PACKAGE = "rlike"

_COSTS = ("false_positive", "false_negative")
_GOALS = ("accuracy", "cost", "sensitivity", "specificity", "precision")


@builtin(
    "cutoff_table(x, actual, cutoffs = 1:9 / 10, cost = NULL,"
    ' by = if (is.null(cost)) "accuracy" else "cost", subject_to, positive = NULL, data = NULL)'
)
def cutoff_table(
    x: Value,
    actual: Vector | None,
    cutoffs: Double,
    cost: Double | None,
    by: Value,
    subject_to: Promise | None,
    positive: str | None,
    data: Value | None,
) -> List:
    """Classify at each of several cutoffs, count the mistakes, and mark the best cutoff.

    `x` is a fitted classifier, judged on `data` or its training rows, or else probabilities to
    set beside `actual`. A row is called positive when its probability is above the cutoff.
    The best is `by` "accuracy", "sensitivity", "specificity", "precision" or, given the `cost` of
    each mistake, "cost". `subject_to` is a condition on the table's columns that it must meet.

    Example:
        m <- glm(PersonalLoan ~ Income + Education, family = binomial, data = UniversalBank)
        cutoff_table(m, cost = c(false_positive = 1, false_negative = 10))
        cutoff_table(m, subject_to = sensitivity >= 0.8)
    """
    if len(cutoffs) == 0 or cutoffs.has_na():
        raise RError("'cutoffs' must be one or more numbers")
    c = Counts.at(cutoffs.data, *_scored(x, actual, positive, data), inclusive=False)
    columns: dict[str, Vector] = {"cutoff": cutoffs.bare()}
    columns |= {name.upper(): Integer(cell) for name, cell in c._asdict().items()}
    columns |= {name: Double(getattr(c, name)) for name in _GOALS if name != "cost"}
    if cost is not None:
        columns["cost"] = Double(_prices(cost) @ [c.fp, c.fn])
    goal = match_choice(by, _GOALS, "by")
    if goal not in columns:
        hint = "Add cost = c(false_positive = 1, false_negative = 10), with your own figures."
        raise RError("choosing by cost needs the cost of each mistake", hint=hint)
    merit = columns[goal].data * (-1 if goal == "cost" else 1)
    allowed = ~np.isnan(merit) & _allowed(make_frame(columns), subject_to)
    best = allowed & (merit == merit[allowed].max(initial=-np.inf))
    if subject_to is not None and not best.any():
        note(f"None of these cutoffs meets {deparse_line(subject_to.expr)}. Try others.")
    return make_frame({**columns, "best": Logical(best)})


def _scored(
    x: Value, actual: Vector | None, positive: str | None, data: Value | None
) -> tuple[Array, Array]:
    """The probabilities of the complete rows, and which of those rows are positive."""
    model = fitted_model(x) if isinstance(x, List) else None
    if model is not None and (actual is None or is_frame(actual)):
        data = data or actual
        truth, scores = as_factor(model.observed(data)), model.probabilities(data)[:, -1]
    elif model is None and isinstance(actual, Atomic) and data is None:
        truth = drop_unused_levels(as_factor(actual))
        scores = numbers_of(x, "'x' must be a fitted model or probabilities")
    else:
        raise RError("give either a model and any data, or probabilities and the actual classes")
    levels = levels_of(truth)
    if len(levels) != 2:
        raise RError("a cutoff needs exactly two classes", hint=f"They are {listed(levels)}.")
    if len(scores) != len(truth):
        raise RError(f"there are {len(scores)} probabilities for {len(truth)} actual classes")
    event, known = class_position(positive or levels[1], levels), ~np.isnan(scores) & ~truth.is_na()
    if ((scores < 0) | (scores > 1)).any():
        note('These are not all between 0 and 1. If they are log-odds, use type = "response".')
    if model is not None and event == 0:
        scores = 1 - scores
    return scores[known], codes_of(truth)[known] == event


def _prices(cost: Double) -> Array:
    """The names are required, since the two costs are so easily swapped."""
    if sorted(cost.names or []) != sorted(_COSTS) or cost.has_na():
        hint = "Write cost = c(false_positive = 1, false_negative = 10), with your own figures."
        raise RError("'cost' must name the cost of each kind of mistake", hint=hint)
    return np.array([cost.data[(cost.names or []).index(name)] for name in _COSTS])


def _allowed(table: List, condition: Promise | None) -> Array:
    if condition is None:
        return np.array(True)
    met = evaluate(condition.expr, Environment.from_list(table, condition.env))
    if not isinstance(met, Logical) or len(met) != row_count(table):
        hint = "Write it without quotes, as in subject_to = sensitivity >= 0.8."
        raise RError("'subject_to' must be a condition on the table's columns", hint=hint)
    return met.is_true()
