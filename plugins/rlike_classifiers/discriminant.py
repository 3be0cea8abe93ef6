"""`lda` and `qda`: fitting, predicting, and the distances behind a prediction."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Context,
    Design,
    Double,
    Integer,
    List,
    ModelFrame,
    Promise,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    builtin,
    codes_of,
    drop_unused_levels,
    level_counts,
    levels_of,
    make_factor,
    model_frame,
    random_argmax,
    require_finite,
    warn,
)
from rlike_classifiers import cases, gaussians

R_PACKAGE = "MASS"

_METHODS = 'method = c("moment", "mle", "mve", "t")'
Method = Literal["moment", "mle", "mve", "t"]

_DOC = """{title} discriminant analysis: put each row in the class whose mean is nearest.

Distance allows for the predictors' spread and correlation, {spread}.
`prior` gives the classes' probabilities, which by default are their shares of the rows.
`CV = TRUE` returns leave-one-out predictions instead of a model. `predict` gives `$class` and
`$posterior`, and `class_distances` gives the squared distances behind them.

Example:
    m <- {name}(Species ~ ., data = iris)
    m
    table(predicted = predict(m)$class, actual = iris$Species)
"""


class _Groups(NamedTuple):
    """The training rows, summarised by class."""

    design: Design
    levels: list[str]
    codes: Array
    counts: Array
    prior: Array
    means: Array

    @property
    def residuals(self) -> Array:
        return np.asarray(self.design.x - self.means.T.take(self.codes, axis=1).T)


class _Fit(NamedTuple):
    components: dict[str, Value]
    left_out: Array | None = None
    """For `CV = TRUE`: twice the negative log density of each row in each class."""
    sphering: Double | None = None


def _groups(frame: ModelFrame, prior: Double | None) -> _Groups:
    y, design = cases.classes_of(frame), cases.numeric_design(frame)
    require_finite(design.x, design.columns, "infinite, NA or NaN values in 'x'", design.rows)
    if y.has_na():
        raise RError("missing values in the grouping", hint="Drop those rows with na.omit().")
    counts = level_counts(y)
    chances = counts / len(y) if prior is None else cases.checked_prior(prior, len(counts))
    if empty := [level for level, n in zip(levels_of(y), counts, strict=True) if not n]:
        names = " ".join(empty)
        warn(f"groups {names} are empty" if empty[1:] else f"group {names} is empty")
        y, chances, counts = drop_unused_levels(y), chances[counts > 0], counts[counts > 0]
    means = cases.indicators(y) @ design.x / counts[:, None]
    return _Groups(design, levels_of(y), codes_of(y), counts, chances, means)


def _linear(groups: _Groups, unbiased: bool, tol: float, cross_validate: bool) -> _Fit:
    x, names, count = groups.design.x, groups.design.columns, len(groups.levels)
    df = len(x) - count * unbiased
    sphering = gaussians.pooled_sphering(groups.residuals, df, names, tol)
    if cross_validate:
        means = groups.means @ sphering
        return _Fit({}, gaussians.pooled_distances_left_out(x @ sphering, means, groups.codes, df))
    weights = len(x) * groups.prior / (count - unbiased)
    scaling, sizes = gaussians.discriminants(groups.means, weights, sphering, tol)
    labels = [f"LD{j + 1}" for j in range(len(sizes))]
    components: dict[str, Value] = {
        "scaling": Double.from_array(scaling, names, labels),
        "lev": Character(groups.levels),
        "svd": Double(sizes),
    }
    return _Fit(components, sphering=Double.from_array(sphering))


def _quadratic(groups: _Groups, unbiased: bool, cross_validate: bool) -> _Fit:
    names, codes, residuals = groups.design.columns, groups.codes, groups.residuals
    if groups.counts.min() <= len(names):
        raise RError(
            "some group is too small for 'qda'",
            hint=f"Class {groups.levels[groups.counts.argmin()]} has {groups.counts.min()} rows,"
            f" and needs more than the {len(names)} predictors.",
        )
    df = groups.counts - unbiased
    spherings = [
        gaussians.class_sphering(residuals[codes == i], df[i], level, names)
        for i, level in enumerate(groups.levels)
    ]
    log_determinants = np.array([-2 * np.log(np.abs(s.diagonal())).sum() for s in spherings])
    if cross_validate:
        distances = gaussians.squared_distances(groups.design.x, groups.means, spherings)
        own = (codes, np.arange(len(codes)))
        distances[own] = gaussians.own_distance_left_out(
            distances[own], groups.counts[codes], df[codes], len(names)
        )
        return _Fit({}, distances + log_determinants[:, None])
    numbers = [str(j + 1) for j in range(len(names))]
    components: dict[str, Value] = {
        "scaling": Double.from_array(np.stack(spherings, axis=2), names, numbers, groups.levels),
        "ldet": Double(log_determinants),
        "lev": Character(groups.levels),
    }
    return _Fit(components)


def _analysis(
    name: str,
    frame: ModelFrame,
    code: Call,
    prior: Double | None,
    tol: float,
    method: Method,
    cv: bool,
) -> List:
    if method in ("mve", "t"):
        raise Unsupported(f'rlike has no robust method = "{method}" for {name}().')
    if not tol >= 0:
        raise RError("'tol' must be a number, and not negative")
    groups = _groups(frame, prior)
    with np.errstate(divide="ignore", invalid="ignore"):
        if name == "lda":
            fit = _linear(groups, method == "moment", tol, cv)
        else:
            fit = _quadratic(groups, method == "moment", cv)
    origin = _origin(code, groups.design, frame)
    if fit.left_out is not None:
        verdict = _verdict(fit.left_out, groups.prior, groups.levels, frame.rows)
        terms = {"terms": origin["terms"]} if "terms" in origin else {}
        return List.named(verdict | terms | origin)
    summary = {
        "prior": Double(groups.prior).with_names(groups.levels),
        "counts": Integer(groups.counts).with_names(groups.levels),
        "means": Double.from_array(groups.means, groups.levels, groups.design.columns),
    }
    model = cases.classifier(summary | fit.components | {"N": frame.size} | origin, frame, name)
    return model.with_attr("sphering", fit.sphering)


def _origin(code: Call, design: Design, frame: ModelFrame) -> dict[str, Value]:
    """The call, and for a formula what is needed to encode new rows."""
    if not code.argument("formula"):
        return {"call": code}
    encoded = design.encoding.components()
    dropped = {"na.action": frame.na_action} if frame.na_action else {}
    return {"call": code, "terms": encoded.pop("terms"), **encoded, **dropped}


def _declare(name: str, title: str, spread: str) -> None:
    doc = _DOC.format(name=name, title=title, spread=spread)
    settings = f"prior, tol = 1e-04, {_METHODS}, CV = FALSE"

    @builtin(f"{name}(x, grouping, {settings}, ..., subset, na.action)", generic=True, doc=doc)
    def from_table(
        x: Value,
        grouping: Vector,
        prior: Double | None,
        tol: float,
        method: Method,
        cv: bool,
        subset: Value | None,
        na_action: Value | None,
        context: Context,
    ) -> List:
        complaint = "nrow(x) and length(grouping) are different"
        frame = cases.frame_of_table(x, grouping, complaint, subset, na_action)
        code = context.written_call if isinstance(x, List) else None
        if code and not any(code.names[:1]):
            code = Call(code.function, code.args, ["x", *code.names[1:]])
        return _analysis(name, frame, code or context.matched_call(name), prior, tol, method, cv)

    @builtin(f"{name}.formula(formula, data, ..., {settings}, subset, na.action)", doc=doc)
    def from_formula(
        formula: Value,
        data: Value | None,
        prior: Double | None,
        tol: float,
        method: Method,
        cv: bool,
        subset: Promise | None,
        na_action: Value | None,
        context: Context,
    ) -> List:
        frame = model_frame(formula, data, subset=subset, na_action=na_action, drop_unused=False)
        return _analysis(name, frame, context.matched_call(name), prior, tol, method, cv)


_declare("lda", "Linear", "taken as equal in all classes")
_declare("qda", "Quadratic", "measured within each class")


def _posterior(deviances: Array, prior: Array) -> Array:
    with np.errstate(divide="ignore"):
        return cases.shares(np.log(prior)[:, None] - deviances / 2)


def _verdict(
    deviances: Array, prior: Array, levels: list[str], rows: Character | None
) -> dict[str, Value]:
    posterior = _posterior(deviances, prior)
    return {
        "class": make_factor(random_argmax(posterior), levels),
        "posterior": Double.from_array(posterior, rows, levels),
    }


def levels_in(model: List) -> list[str]:
    return as_character(model.field("lev", Vector)).tolist()


def _prior_for(model: List, prior: Double | None) -> Array:
    fitted = model.field("prior", Double)
    return fitted.data if prior is None else cases.checked_prior(prior, len(fitted))


@builtin('predict.lda(object, newdata, prior, dimen, method = "plug-in", ...)')
def predict_lda(
    object_: List, newdata: Value | None, prior: Double | None, dimen: int | None
) -> List:
    """Each row's `class`, its `posterior` probabilities, and its discriminant scores `x`."""
    x, rows = cases.new_numbers(object_, newdata)
    chances, means = _prior_for(object_, prior), object_.field("means", Double).array
    scaling = object_.field("scaling", Double).array[:, : None if dimen is None else max(dimen, 1)]
    centre = chances @ means
    with np.errstate(invalid="ignore"):
        scores, targets = scaling.T @ x.T - (centre @ scaling)[:, None], (means - centre) @ scaling
        deviances = np.square(targets).sum(axis=1)[:, None] - 2 * targets @ scores
    labels = [f"LD{j + 1}" for j in range(len(scores))]
    verdict = _verdict(deviances, chances, levels_in(object_), rows)
    return List.named(verdict | {"x": Double.from_array(scores.T, rows, labels)})


@builtin('predict.qda(object, newdata, prior, method = "plug-in", ...)')
def predict_qda(object_: List, newdata: Value | None, prior: Double | None) -> List:
    """Each row's `class` and its `posterior` probabilities."""
    x, rows = cases.new_numbers(object_, newdata)
    deviances = _distances(object_, x) + object_.field("ldet", Double).data[:, None]
    return List.named(_verdict(deviances, _prior_for(object_, prior), levels_in(object_), rows))


def posterior_of(model: List, newdata: Value | None) -> Double:
    """The probabilities alone, which unlike `predict` draws no random numbers for ties."""
    distances = _distances(model, cases.new_numbers(model, newdata)[0])
    if model.inherits("qda"):
        distances += model.field("ldet", Double).data[:, None]
    return Double.from_array(_posterior(distances, _prior_for(model, None)), None, levels_in(model))


def _distances(model: List, x: Array) -> Array:
    means = model.field("means", Double).array
    if model.inherits("qda"):
        spherings = list(np.moveaxis(model.field("scaling", Double).array, 2, 0))
    else:
        spherings = [as_double(model.attr("sphering") or NULL).array] * len(means)
    with np.errstate(invalid="ignore"):
        return gaussians.squared_distances(x, means, spherings)


@builtin("class_distances(model, newdata)", package="rlike")
def class_distances(model: List, newdata: Value | None) -> Value:
    """Each row's squared (Mahalanobis) distance to the mean of each class of an `lda` or `qda`.

    With equal priors, `lda` picks the class with the smallest distance. Otherwise it first
    subtracts 2 * log(prior) from each, and `qda` also adds `model$ldet`.

    Example:
        m <- lda(Ownership ~ Income + Lot_Size, data = RidingMowers)
        class_distances(m, data.frame(Income = 60, Lot_Size = 20))
    """
    if not (model.inherits("lda") or model.inherits("qda")):
        raise RError("'model' must come from lda() or qda(), without CV = TRUE")
    x, rows = cases.new_numbers(model, newdata)
    return Double.from_array(_distances(model, x).T, rows, levels_in(model))


@builtin("coef.lda(object, ...)")
def coef_lda(object_: List) -> Value:
    """The coefficients of the linear discriminants."""
    return object_.field("scaling", Double)
