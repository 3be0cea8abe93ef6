"""Fitting a panel model."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Array,
    Call,
    Context,
    Double,
    Environment,
    Function,
    Integer,
    List,
    Logical,
    ModelFrame,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_formula,
    as_integer,
    as_list,
    builtin,
    design_matrix,
    evaluate,
    free_names,
    least_squares,
    linear_predictor,
    listed,
    make_formula,
    make_frame,
    model_frame,
    note,
    require_rows,
    response_of,
    row_count,
    row_names,
    take_rows,
    unfactor,
    unscaled_covariance,
    walk,
)
from rlike_panel.components import Components, Method, estimate
from rlike_panel.frames import DUPLICATES, as_series, index_of, panel_order, plain_series
from rlike_panel.panels import Effect, Panel
from rlike_panel.problem import Estimator, Problem, with_response

_SERIES_FUNCTIONS = ("lag", "lead", "diff", "Within", "Between")


@builtin(
    'plm(formula, data, subset, weights, na.action, effect = c("individual", "time", "twoways"),'
    ' model = c("within", "random", "between", "pooling", "fd"),'
    ' random.method = c("swar", "walhus", "amemiya", "nerlove"), random.models = NULL,'
    " random.dfcor = NULL, inst.method, restrict.matrix = NULL, restrict.rhs = NULL, index = NULL)"
)
def plm(
    formula: Value,
    data: Value,
    subset: Promise | None,
    weights: Promise | None,
    na_action: Value | None,
    effect: Effect,
    model: Estimator,
    random_method: Method,
    index: Vector | None,
    context: Context,
) -> List:
    """Regression on a panel, where each individual is observed in several periods.

    `index` names the columns for the individual and the period. `model` is "within" (fixed
    effects), "random", "pooling" (ordinary least squares), "between" (on each individual's means)
    or "fd" (on first differences). `effect = "twoways"` allows for period effects too. In the
    formula, `lag(x)` and `diff(x)` stay within each individual.

    Example:
        fixed <- plm(inv ~ value + capital, Grunfeld, index = c("firm", "year"), model = "within")
        summary(fixed)
        phtest(fixed, update(fixed, model = "random"))
    """
    if weights is not None:
        raise Unsupported("rlike's plm does not take 'weights'")
    written = as_formula(formula)
    _require_sense(written, model, effect)
    frame, keys = _sorted_frame(written, data, index_of(data, index), subset, na_action)
    design = design_matrix(frame)
    problem = Problem(with_response(frame, design), design.columns, Panel.of(keys), model, effect)
    parts: dict[str, Value] = {}
    if model == "random":
        components = estimate(problem.table, problem.panel, effect, random_method)
        problem = problem._replace(components=components)
        parts["ercomp"] = _error_components(components, problem.panel, effect)
    if frame.na_action is not None:
        parts["na.action"] = frame.na_action
    fitted = {
        **_estimates(problem, frame, keys),
        "formula": written,
        "model": frame.to_r(),
        "assign": Integer(design.assign),
        "args": List.named({"model": model, "effect": effect, "random.method": random_method}),
        "call": context.matched_call(),
        "index": keys,
        **design.encoding.components(),
    }
    return List.named(fitted | parts).with_class("plm", "panelmodel")


def _require_sense(formula: Call, estimator: Estimator, effect: Effect) -> None:
    if isinstance(formula.args[-1], Call) and formula.args[-1].name == "|":
        raise Unsupported("rlike's plm does not take instruments")
    if estimator == "fd" and effect != "individual":
        raise RError(
            f'effect = "{effect}" for first-difference model meaningless because cross-sections'
            " do not generally have a natural ordering"
        )
    if estimator == "between" and effect == "twoways":
        raise RError("twoways effect only relevant for within, random, and pooling models")


def uses_series(formula: Call) -> bool:
    return any(isinstance(node, Call) and node.name in _SERIES_FUNCTIONS for node in walk(formula))


def with_series(data: List, keys: List) -> List:
    """The table with columns that know their panel, as `lag` and its kin need."""
    columns = [(n, as_series(x, keys) if isinstance(x, Vector) else x) for n, x in data.items()]
    return make_frame(columns, row_names(data))


def _with_panel_lags(formula: Call) -> Call:
    """In R an attached dplyr masks `lag`, which then runs on from one individual to the next."""
    outer = formula.attr(".Environment")
    env = Environment(outer if isinstance(outer, Environment) else None)
    called = {node.name for node in walk(formula) if isinstance(node, Call)}
    for name in ("lag", "lead"):
        own = evaluate(Call("::", [Symbol("plm"), Symbol(name)]), env)
        visible = env.lookup(name)
        if name in called and isinstance(visible, Function) and visible is not own:
            note(
                f"Another {name}() masks plm's. R would use that one, so write plm::{name}().",
                about=name,
            )
        env.set(name, own)
    return make_formula(response_of(formula), formula.args[-1], env)


def _sorted_frame(
    formula: Call, data: Value, keys: List, subset: Promise | None, na_action: Value | None
) -> tuple[ModelFrame, List]:
    """The usable rows and their index, sorted only now so that outside variables stay in line."""
    _require_distinct(keys)
    table = make_frame(dict(as_list(data).items()) | dict(keys.items()))
    if uses_series(formula):
        formula, table = _with_panel_lags(formula), with_series(table, keys)
    frame = model_frame(formula, table, subset=subset, na_action=na_action)
    require_rows(frame)
    if frame.offset is not None:
        raise Unsupported("rlike's plm does not take an offset")
    if keys.get(frame.response_name):
        hint = "Unless index = c(...) names them, the first two columns are taken as the index."
        raise RError(f"the response {frame.response_name} is part of the index", hint=hint)
    frame = frame._replace(columns={name: plain_series(x) for name, x in frame.columns.items()})
    rows = as_integer(frame.row_names).data - 1
    if frame.size < row_count(keys) or subset is not None:
        keys = take_rows(keys, rows)
    frame = frame._replace(row_names=take_rows(row_names(data), rows))
    order = panel_order(keys)[0]
    if order is None:
        return frame, keys
    _note_outside_variables(formula, table, frame.terms.env)
    return frame.take(order)._replace(na_action=frame.na_action), take_rows(keys, order)


def _note_outside_variables(formula: Call, table: List, env: Environment) -> None:
    for name in free_names(formula):
        outside = NULL if table.get(name) else env.lookup(name) or NULL
        if row_count(outside) == row_count(table):
            note(
                f"R sorts the data but not {name}, so their rows part. Make {name} a column.",
                about=name,
            )


def _require_distinct(keys: List) -> None:
    repeat = panel_order(keys)[1]
    if repeat is not None:
        cell = " and ".join(
            f"{n} {unfactor(x).data[repeat]}" for n, x in keys.items() if isinstance(x, Vector)
        )
        hint = f"Two rows have {cell}. Does index = c(...) name the individual and the period?"
        raise RError(DUPLICATES, hint=hint)


def _estimates(problem: Problem, frame: ModelFrame, keys: List) -> dict[str, object]:
    table, kept = problem.transformed()
    if len(kept) == 0 or len(table) == 0:
        hint = "No predictor changes within an individual, so this model can estimate none."
        raise RError("empty model", hint=hint if problem.columns != [INTERCEPT] else None)
    _note_constants(problem, kept)
    x, y = table[:, :-1], table[:, -1]
    gls = problem.components if problem.needs_gls else None
    solved = gls.whitened(table, problem.panel) if gls else table
    solution = least_squares(solved[:, :-1], solved[:, -1])
    residuals = y - linear_predictor(x, solution.coefficients)
    absorbed = problem.panel.effect_count(problem.effect) if problem.estimator == "within" else 0
    df = len(y) - solution.rank - absorbed
    variance = float(residuals @ residuals) / df if df > 0 else np.nan
    if gls:
        variance = gls.idiosyncratic
        note(
            "For two-way random effects on an unbalanced panel, R leaves the error's variance out"
            " of the standard errors, so they change with the response's units. rlike includes it."
        )
    candidates = [problem.columns[i] for i in kept]
    names = [candidates[i] for i in solution.kept]
    return {
        "coefficients": Double(solution.coefficients[solution.kept]).with_names(names),
        "vcov": Double.from_array(variance * unscaled_covariance(solution.triangle), names, names),
        "residuals": _by_row(residuals, problem, frame, keys),
        "df.residual": df,
        "aliased": Logical(np.isnan(solution.coefficients)).with_names(candidates),
    }


def _note_constants(problem: Problem, kept: Array) -> None:
    lost = [name for i, name in enumerate(problem.columns) if i not in kept and name != INTERCEPT]
    if lost:
        note(
            f"This model cannot tell {listed(lost)} from the fixed effects, so R leaves"
            f" {'them' if len(lost) > 1 else 'it'} out. A predictor that never changes for an"
            ' individual needs model = "random" or "pooling".'
        )


def _by_row(values: Array, problem: Problem, frame: ModelFrame, keys: List) -> Vector:
    if problem.estimator == "between":
        return Double(values).with_names(problem.panel.groupings(problem.effect)[0].labels)
    if problem.estimator == "fd":
        return Double(values).with_names(take_rows(frame.rows, problem.panel.followers()))
    return as_series(Double(values).with_names(frame.rows), keys)


def _error_components(components: Components, panel: Panel, effect: Effect) -> List:
    names = {"individual": ["id"], "time": ["time"], "twoways": ["id", "time"]}[effect]
    thetas = components.thetas(panel, effect)
    theta: Value = Double(thetas[0][:1]).with_names(names[:1])
    if effect == "twoways":
        shares = [each[grouping.codes] for each, grouping in zip(thetas, panel, strict=True)]
        shares.append(components.overall_theta(panel))
        theta = List.of(
            [Double(x[:1] if panel.is_balanced else x) for x in shares], [*names, "total"]
        )
    elif not panel.is_balanced:
        theta = Double(thetas[0][panel.along(effect).codes])
    variances = Double([components.idiosyncratic, *components.effects])
    parts = {"sigma2": variances.with_names(["idios", *names]), "theta": theta}
    return List.named(parts).with_class("ercomp")
