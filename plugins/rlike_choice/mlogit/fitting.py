"""Fitting a conditional logit."""

from __future__ import annotations

from enum import Enum
from itertools import islice, zip_longest
from time import perf_counter

import numpy as np

from rlike.plugin.api import (
    Array,
    Call,
    Character,
    Context,
    Dots,
    Double,
    Environment,
    Integer,
    LazyDots,
    List,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_double,
    as_formula,
    as_list,
    as_logical,
    box,
    builtin,
    call,
    call_of,
    codes_of,
    drop_unused_levels,
    evaluate,
    joined,
    least_squares,
    levels_of,
    log_likelihood,
    make_formula,
    model_frame,
    name_of,
    note,
    require_finite,
    require_weights,
    response_of,
    take_rows,
    terms_of,
    update_formula,
    with_arguments,
)
from rlike_choice.likelihoods import ChoiceSets, ConditionalLogit
from rlike_choice.mlogit.design import Grid, Specification, choice_sets, formula_parts
from rlike_choice.mlogit.long_data import index_of, was_chosen
from rlike_choice.newton import Point, ascent

_MOST_STEPS = 200
_LEAST_GAIN = 1e-8
_LEAST_DECREMENT = 1e-6
_NO_MISS = -1e-3
"""A log-likelihood above this leaves no choice in doubt."""
_OLDER_ARGUMENTS = {"alt.var", "chid.var", "alt.levels", "id.var"}


class Ending(Enum):
    """Why the search stopped, by the codes that R stores."""

    FLAT = 1
    NO_GAIN = 2
    TOO_MANY_STEPS = 4


@builtin(
    "mlogit(formula, data, subset, weights, na.action, start = NULL, alt.subset = NULL,"
    " reflevel = NULL, nests = NULL, un.nest.el = FALSE, unscaled = FALSE, heterosc = FALSE,"
    " rpar = NULL, probit = FALSE, R = 40, correlation = FALSE, halton = NULL, random.nb = NULL,"
    ' panel = FALSE, estimate = TRUE, seed = 10, ..., method = "nr", print.level = 0)',
    ignore=["print.level"],
)
def mlogit(
    formula: Value,
    data: Value,
    subset: Promise | None,
    weights: Promise | None,
    start: Double | None,
    alt_subset: list[str] | None,
    reflevel: str | None,
    dots: Dots,
    context: Context,
) -> List:
    """Conditional logit: which alternative is chosen, given what each one offers.

    Prepare the data with `dfidx`. In `chosen ~ price | income | time`, price has one coefficient,
    income (a trait of the chooser) has one for each alternative but the reference, and time has one
    for every alternative. `| 0` leaves out the alternatives' constants, and `reflevel` picks the
    reference.

    Example:
        set.seed(1)
        shop <- data.frame(price.A = runif(200, 2, 5), price.B = runif(200, 2, 5))
        shop$brand <- ifelse(runif(200) < plogis(shop$price.B - shop$price.A), "A", "B")
        long <- dfidx(shop, shape = "wide", choice = "brand", varying = 1:2)
        summary(mlogit(brand ~ price, data = long))
    """
    model_formula = as_formula(formula)
    long = _rows_in_use(_as_long(data, model_formula, dots), model_formula, subset, alt_subset)
    specification = Specification.learn(model_formula, long, _alternatives(long, reflevel))
    grid = Grid.of(long, specification.alternatives)
    columns = specification.columns(specification.variables(long), grid.alternative)
    if not columns:
        raise RError("the model has no coefficients")
    sets = choice_sets(grid, columns)
    likelihood, kept = _likelihood(sets, grid, long, model_formula, weights)
    _require_estimable(likelihood.sets, list(columns))
    initial = np.zeros(len(columns)) if start is None else start.data
    if len(initial) != len(columns) or not np.isfinite(initial).all():
        raise RError(f"'start' must hold {len(columns)} numbers, one for each coefficient")
    point, coefficients, progress = _maximise(likelihood, initial)
    cases = [grid.cases[i] for i in kept]
    parts = {
        "coefficients": Double(coefficients).with_names(list(columns)),
        **_estimates(likelihood, point, list(columns), cases, grid.alternatives),
        "est.stat": progress,
        "model": take_rows(long, np.flatnonzero(np.isin(grid.case, kept))),
        "formula": model_formula,
        "call": with_arguments(context.matched_call(), {"method": box("nr")}),
        **specification.components(),
    }
    return List.named(parts).with_class("mlogit")


@builtin("update.mlogit(object, new, ...)")
def update(object_: List, new: Value | None, dots: LazyDots, context: Context) -> Value:
    """Fit the model again. In `. ~ . | . - income`, each dot stands for that part of the old."""
    changes = {name: promise.expr for name, promise in dots.items() if name}
    if new is not None:
        changes["formula"] = _updated(object_.field("formula", Call), as_formula(new))
    return evaluate(with_arguments(call_of(object_), changes), context.env)


@builtin("terms.mlogit(x, ...)")
def terms(x: List) -> Call:
    """The terms of all the formula's parts together."""
    formula = x.field("formula", Call)
    together = joined("+", formula_parts(formula.args[-1]))
    return terms_of(make_formula(formula.args[0], together, formula.attr(".Environment"))).to_r()


def _updated(old: Call, new: Call) -> Call:
    env = old.attr(".Environment")
    parts = [
        update_formula(
            make_formula(response_of(old), before or Double([1]), env),
            make_formula(response_of(new), after or Symbol("."), env),
        )
        for before, after in zip_longest(formula_parts(old.args[-1]), formula_parts(new.args[-1]))
    ]
    return make_formula(parts[0].args[0], joined("|", (part.args[1] for part in parts)), env)


def _as_long(data: Value, formula: Call, dots: Dots) -> List:
    """Plain data are prepared with the other arguments, as `dfidx` would."""
    response = response_of(formula)
    if response is None:
        raise RError("the formula has no response", hint="Put the choice left of the ~.")
    if data.inherits("dfidx"):
        if dots.names:
            raise Unsupported(f"rlike's mlogit does not take '{dots.names[0]}' with indexed data")
        return as_list(data)
    choice = {} if "choice" in dots.names else {"choice": name_of(response)}
    prepare = "mlogit.data" if _OLDER_ARGUMENTS.intersection(dots.names) else "dfidx"
    return as_list(call(prepare, data, dots, **choice))


def _column(code: Value, long: List, formula: Call) -> Vector:
    alone = make_formula(code, Double([1]), formula.attr(".Environment"))
    return model_frame(alone, long, na_action="na.pass").response


def chosen_rows(long: List, formula: Call) -> Array:
    return was_chosen(_column(formula.args[0], long, formula), "the response").is_true()


def _rows_in_use(
    long: List, formula: Call, subset: Promise | None, alternatives: list[str] | None
) -> List:
    if subset is not None:
        wanted = as_logical(evaluate(subset.expr, Environment.from_list(long, subset.env)))
        long = take_rows(long, np.flatnonzero(wanted.is_true()))
    if alternatives is not None:
        offered = index_of(long)[1]
        positions = [_position(label, levels_of(offered), "alt.subset") for label in alternatives]
        long = take_rows(long, np.flatnonzero(np.isin(codes_of(offered), positions)))
    return long


def _position(label: str, alternatives: list[str], argument: str) -> int:
    if label not in alternatives:
        hint = f"{argument} must be among {', '.join(alternatives)}."
        raise RError(f"'{label}' must be an existing level", hint=hint)
    return alternatives.index(label)


def _alternatives(long: List, reference: str | None) -> list[str]:
    labels = levels_of(drop_unused_levels(index_of(long)[1]))
    if len(labels) < 2:
        raise RError("a choice needs two or more alternatives")
    if reference is not None:
        labels.insert(0, labels.pop(_position(reference, labels, "reflevel")))
    return labels


def _likelihood(
    sets: ChoiceSets, grid: Grid, long: List, formula: Call, weights: Promise | None
) -> tuple[ConditionalLogit, Array]:
    """Also gives the cases that count: those whose chosen alternative is complete and in use."""
    marked = grid.spread(chosen_rows(long, formula)) & sets.available
    counts = marked.sum(axis=0)
    if counts.max() > 1:
        hint = f"Case {grid.cases[counts.argmax()]} has {counts.max()} rows marked as chosen."
        raise RError("each case must choose exactly one alternative", hint=hint)
    kept = np.flatnonzero(counts)
    if len(kept) == 0:
        raise RError("no case has a chosen alternative with complete data")
    chosen, shares = marked.argmax(axis=0)[kept], np.ones(len(kept))
    if weights is not None:
        shares = grid.spread(as_double(_column(weights.expr, long, formula)).data)[chosen, kept]
        require_weights(shares, len(kept), "invalid weights vector")
        if not shares.any():
            raise RError("invalid weights vector", hint="All the weights are 0.")
        note("R's standard errors for mlogit ignore the weights, so they differ from these.")
    used = ChoiceSets(sets.x[:, kept], sets.available[:, kept])
    return ConditionalLogit(used, chosen, shares / shares.mean()), kept


def _require_estimable(sets: ChoiceSets, names: list[str]) -> None:
    """Only differences between a case's alternatives carry information."""
    require_finite(sets.x[sets.available], names)
    first = sets.x[sets.available.argmax(axis=0), np.arange(sets.x.shape[1])]
    differences = (sets.x - first)[sets.available]
    aliased = np.isnan(least_squares(differences, np.zeros(len(differences))).coefficients)
    if aliased.any():
        position = int(aliased.argmax())
        name = names[position]
        hint = f"{name} is a combination of the other predictors. Leave it out."
        if not differences[:, position].any():
            hint = f"{name} is the same for all of a case's alternatives. A trait of the chooser"
            hint += " goes after a bar, as in chosen ~ price | income."
        raise RError("system is computationally singular", hint=hint)


def _maximise(likelihood: ConditionalLogit, start: Array) -> tuple[Point, Array, List]:
    """The last point, the coefficients to report, and how the search went.

    After a step with no gain R reports the coefficients before it, which shows in the last digits.
    """
    began, point = perf_counter(), likelihood.at(start)
    reported, count, code, decrement = start, 0, Ending.TOO_MANY_STEPS, 0.0
    for step in islice(ascent(likelihood.at, point), _MOST_STEPS):
        point, count = step.reached, count + 1
        if step.gain < _LEAST_GAIN:
            code = Ending.NO_GAIN
            break
        reported, decrement = point.coefficients, step.decrement
        if decrement < _LEAST_DECREMENT:
            code = Ending.FLAT
            break
    if point.value > _NO_MISS:
        note("The predictors give away every choice, so the estimates have no finite best value.")
    progress = {"nb.iter": count, "eps": decrement, "method": "nr", "code": code.value}
    return point, reported, List.named({"elaps.time": perf_counter() - began, **progress})


def _estimates(
    likelihood: ConditionalLogit,
    point: Point,
    names: list[str],
    cases: list[str],
    alternatives: list[str],
) -> dict[str, Value]:
    sets, chosen, _ = likelihood
    chances = sets.probabilities(point.coefficients).T
    marked = chosen[:, None] == np.arange(len(alternatives))
    counts = Integer.from_array(marked.sum(axis=0))
    return {
        "logLik": log_likelihood(point.value, len(names), len(cases)),
        "hessian": Double.from_array(-point.information, names, names),
        "fitted.values": Double(chances[marked]).with_names(cases),
        "probabilities": Double.from_array(chances, cases, alternatives),
        "linpred": Double.from_array(sets.utilities(point.coefficients).T, cases, alternatives),
        "residuals": Double.from_array(marked - chances, cases, alternatives),
        "freq": counts.with_dimnames(Character(alternatives), axes=["choice"]).with_class("table"),
    }
