"""pROC's curves, and the area under them."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Atomic,
    Call,
    Character,
    Context,
    Dots,
    Double,
    Invisible,
    LazyDots,
    List,
    Logical,
    Mask,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    deparse,
    deparse_line,
    format_number,
    is_numeric,
    levels_of,
    make_formula,
    message,
    missing_column,
    model_frame,
    name_of,
    number,
    parse_expression,
    take_rows,
    warn,
    with_arguments,
    write_lines,
)
from rlike_evaluation.counts import Counts, area_under_curve

R_PACKAGE = "pROC"

_UNSUPPORTED = ("smooth", "partial.auc", "controls", "cases", "density.controls", "density.cases")


class Curve(NamedTuple):
    """A `roc` object's data, turned so that cases have the higher scores."""

    scores: Array
    is_case: Mask
    sign: int
    scale: int
    """100 if the curve is in percent, or else 1."""

    @classmethod
    def of(cls, roc: Value) -> Curve:
        if not roc.inherits("roc"):
            raise RError("this is not a ROC curve", hint="Make one first with roc(actual, score).")
        parts = as_list(roc)
        sign = 1 if parts.field("direction", Character).data[0] == "<" else -1
        case = parts.field("levels", Character).data[1]
        is_case = _is_class(parts.field("response", Vector), case)
        scores = sign * as_double(parts.field("predictor", Vector)).data
        return cls(scores, is_case, sign, 100 if parts.field("percent", Logical).data[0] else 1)

    @property
    def thresholds(self) -> Array:
        distinct = np.unique(self.scores)
        between = (distinct[1:] + distinct[:-1]) / 2
        return np.asarray(np.r_[-np.inf, between, np.inf] * self.sign + 0.0)

    def counts(self, thresholds: Array) -> Counts:
        return Counts.at(self.sign * thresholds, self.scores, self.is_case, inclusive=True)

    @property
    def area(self) -> float:
        return area_under_curve(self.scores, self.is_case)


def _is_class(response: Vector, name: str) -> Mask:
    classes = as_factor(response)
    return np.array([*(level == name for level in levels_of(classes)), False])[codes_of(classes)]


_SETTINGS = (
    '..., levels = NULL, percent = FALSE, na.rm = TRUE, direction = "auto", quiet = FALSE,'
    " auc = TRUE, ci = FALSE, plot = FALSE"
)


@builtin(f"roc(response, predictor, {_SETTINGS})", generic=True, ignore=["auc"])
def roc(
    response: Atomic,
    predictor: Value,
    levels: Vector | None,
    percent: bool,
    direction: Literal["auto", "<", ">"],
    quiet: bool,
    ci: bool,
    plot: bool,
    dots: Dots,
    context: Context,
) -> List:
    """A ROC curve: sensitivity against specificity, over every cutoff of a score.

    Write `roc(actual, score)` or `roc(actual ~ score, data = d)`. `auc` gives the area under it,
    `coords` its points and `plot` draws it. An area of 0.5 is chance, and 1 is perfect.

    Example:
        m <- glm(survived ~ gender + age, family = binomial, data = titanic)
        curve <- roc(titanic$survived, fitted(m))
        auc(curve)
        coords(curve, "best")
    """
    _refuse_unsupported(dots)
    classes = _two_levels(response, levels, quiet)
    scores = _scores(predictor, len(response))
    is_control, is_case = (_is_class(response, name) for name in classes)
    known = ~np.isnan(scores)
    cases, controls = scores[is_case & known], scores[is_control & known]
    if len(cases) == 0 or len(controls) == 0:
        raise RError(f"No {'control' if len(cases) else 'case'} observation.")
    if direction == "auto":
        direction = _direction(controls, cases, quiet)
    kept = np.flatnonzero((is_case | is_control) & known)
    sign = 1 if direction == "<" else -1
    curve = Curve(sign * scores[kept], is_case[kept], sign, 100 if percent else 1)
    thresholds = curve.thresholds
    area = Double([curve.area * curve.scale], {"percent": Logical([percent])})
    counts = curve.counts(thresholds)
    components = {
        "percent": percent,
        "sensitivities": Double(counts.sensitivity * curve.scale),
        "specificities": Double(counts.specificity * curve.scale),
        "thresholds": Double(thresholds),
        "direction": direction,
        "cases": Double(cases),
        "controls": Double(controls),
        "auc": area.with_class("auc", "numeric"),
        "call": context.matched_call("roc.default"),
        "original.predictor": predictor,
        "original.response": response,
        "predictor": Double(scores[kept]),
        "response": take_rows(response, kept),
        "levels": Character(classes),
    }
    result = List.named(components).with_class("roc")
    result = result.updated({"auc": result.field("auc", Double).with_attr("roc", result)})
    if ci:
        level = dots.get("conf.level") or 0.95
        result = result.updated(
            {"ci": call(call("::", "pROC", "ci.auc"), result, **{"conf.level": level})}
        )
    if plot:
        call("plot", result, dots)
    return result


def _refuse_unsupported(dots: Dots) -> None:
    for name in _UNSUPPORTED:
        if (given := dots.get(name)) and as_character(given).tolist() != ["FALSE"]:
            raise Unsupported(f"rlike's roc() has no argument '{name}'.")


def _direction(controls: Array, cases: Array, quiet: bool) -> Literal["<", ">"]:
    direction: Literal["<", ">"] = "<" if np.median(controls) <= np.median(cases) else ">"
    if not quiet:
        message(f"Setting direction: controls {direction} cases\n")
    return direction


def _two_levels(response: Vector, levels: Vector | None, quiet: bool) -> list[str]:
    classes = levels_of(as_factor(response)) if levels is None else as_character(levels).tolist()
    hint = "Give the true classes first, and then the scores."
    if levels is not None and len(classes) != 2:
        raise RError("'levels' argument must have length 2", hint=hint)
    if len(classes) < 2:
        raise RError("'response' must have two levels", hint=hint)
    if len(classes) > 2:
        warn(
            "'response' has more than two levels. Consider setting 'levels' explicitly or using"
            " 'multiclass.roc' instead"
        )
    if levels is None and not quiet:
        message(f"Setting levels: control = {classes[0]}, case = {classes[1]}\n")
    return classes[:2]


def _scores(predictor: Value, size: int) -> Array:
    if not (is_numeric(predictor) or predictor.inherits("ordered")):
        hint = "Give the true classes first, and then the predicted probabilities, not classes."
        raise RError("Predictor must be numeric or ordered.", hint=hint)
    if len(predictor) != size:
        hint = f"There are {size} outcomes and {len(predictor)} scores."
        hint += " Pick one column of the probabilities, with [, 2]." * ("dim" in predictor.attrs)
        raise RError("Response and predictor must be vectors of the same length.", hint=hint)
    return as_double(predictor).data


@builtin("roc.formula(formula, data, ..., subset)")
def roc_formula(
    formula: Value, data: Value | None, subset: Promise | None, dots: Dots, context: Context
) -> Value:
    """A ROC curve from `actual ~ score`, or a list of them for several scores."""
    frame = model_frame(formula, data, subset=subset, na_action="na.pass")
    curves = {}
    for name, scores in frame.predictors.items():
        code = context.matched_call("roc.formula")
        if len(frame.predictors) > 1:
            one = make_formula(frame.terms.response, parse_expression(name), None)
            code = with_arguments(code, {"formula": one})
        curve = as_list(call("roc.default", frame.response, scores, dots))
        curves[name] = curve.updated({"call": code})
    return next(iter(curves.values())) if len(curves) == 1 else List.named(curves)


@builtin("roc.data.frame(data, response, predictor, ...)")
def roc_frame(
    data: List, response: Promise, predictor: Promise, dots: Dots, context: Context
) -> Value:
    """A ROC curve from two columns of a table."""
    names = [name_of(column.expr) or deparse_line(column.expr) for column in (response, predictor)]
    if absent := [name for name in names if data.get(name) is None]:
        raise missing_column(absent[0], data.names or [])
    curve = as_list(call("roc.default", *map(data.get, names), dots))
    return curve.updated({"call": context.matched_call("roc.data.frame")})


@builtin("print.roc(x, digits = max(3, getOption('digits') - 3), ...)")
def print_roc(x: List, digits: int) -> Invisible:
    """Show the data behind the curve, and its area."""
    code = x.field("call", Call)
    formula = code.argument("formula")
    sides = formula.args if isinstance(formula, Call) and formula.name == "~" else None
    given = sides or [code.argument(n) or Symbol(n) for n in ("response", "predictor")]
    response, predictor = map(deparse_line, given)
    control, case = x.field("levels", Character).tolist()
    summary = (
        f"Data: {predictor} in {len(x.field('controls', Vector))} controls ({response} {control})"
        f" {x.field('direction', Character).data[0]} {len(x.field('cases', Vector))} cases"
        f" ({response} {case})."
    )
    write_lines(["", "Call:", "".join(deparse(code)), "", summary])
    for part in filter(None, map(x.get, ("auc", "ci"))):
        call("print", part, digits=digits)
    return Invisible(x)


def curve_from(dots: LazyDots) -> List:
    """The curve that is given, or whose area is, or else one made as `roc` would."""
    first = dots.promises[0].value() if dots.promises else NULL
    found = first.attr("roc") or first
    if not found.inherits("roc"):
        return as_list(call("roc", dots))
    for name in dots.names[1:]:
        if name in _UNSUPPORTED:
            raise Unsupported(f"rlike's ROC curves have no argument '{name}'.")
    return as_list(found)


@builtin("auc(...)")
def auc(dots: LazyDots) -> Value:
    """The area under a ROC curve: the chance that a case scores higher than a control.

    Example:
        auc(titanic$survived, titanic$fare)
    """
    curve = curve_from(dots)
    return curve.field("auc", Double).with_attr("roc", curve)


def shown(x: Double, value: float, digits: int) -> str:
    is_percent = as_character(x.attr("percent") or NULL).tolist() == ["TRUE"]
    return format_number(number(call("signif", float(value), digits)), 15) + "%" * is_percent


@builtin("print.auc(x, digits = max(3, getOption('digits') - 3), ...)")
def print_auc(x: Double, digits: int) -> Invisible:
    """Show the area."""
    write_lines([f"Area under the curve: {shown(x, x.data[0], digits)}"])
    return Invisible(x)


@builtin("Ops.auc(e1, e2)", "Ops.ci.auc(e1, e2)")
def operate_on_area(e1: Value, e2: Value | None, context: Context) -> Value:
    """Arithmetic on an area gives a plain number."""
    return call(context.generic, *map(_plain, filter(None, (e1, e2))))


@builtin("Math.auc(x, ...)", "Math.ci.auc(x, ...)")
def maths_on_area(x: Value, dots: Dots, context: Context) -> Value:
    """Rounding an area gives a plain number."""
    return call(context.generic, _plain(x), dots)


def _plain(x: Value) -> Value:
    return x.with_attrs({}) if x.inherits("auc") or x.inherits("ci.auc") else x
