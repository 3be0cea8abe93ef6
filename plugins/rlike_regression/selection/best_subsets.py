"""leaps' `regsubsets`: the best regressions of each size."""

from __future__ import annotations

from string import ascii_lowercase
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    INTERCEPT,
    NULL,
    Array,
    Call,
    Character,
    Context,
    Dots,
    Double,
    Invisible,
    List,
    Logical,
    Look,
    Mask,
    Promise,
    RError,
    Value,
    Vector,
    align,
    as_double,
    as_list,
    builtin,
    call,
    chosen_positions,
    colours,
    deparse,
    design_matrix,
    format_numbers,
    least_squares,
    linear_predictor,
    model_frame,
    name_ticks,
    new_panel,
    number,
    require_finite,
    require_rows,
    require_weights,
    unscaled_covariance,
    warn,
    write_lines,
)
from rlike_regression.fitting.checks import require_finite_data
from rlike_regression.fitting.responses import numeric_response
from rlike_regression.layout import present
from rlike_regression.selection.subset_search import SubsetSearch

R_PACKAGE = "leaps"

Method = Literal["exhaustive", "backward", "forward", "seqrep"]

_SETTINGS = (
    "weights = NULL, nbest = 1, nvmax = 8, force.in = NULL, force.out = NULL, intercept = TRUE,"
    ' method = c("exhaustive", "backward", "forward", "seqrep"), really.big = FALSE,'
    " nested = (nbest == 1), ..."
)
_MOST_COLUMNS = 50


@builtin(f"regsubsets(x, y, {_SETTINGS})", generic=True)
def regsubsets(
    x: Value,
    y: Double,
    weights: Double | None,
    nbest: int,
    nvmax: int | None,
    force_in: Vector | None,
    force_out: Vector | None,
    intercept: bool,
    method: Method,
    really_big: bool,
    nested: bool,
) -> List:
    """Find the `nbest` best linear regressions of each size, up to `nvmax` predictors.

    The exhaustive search weighs all possible models. `summary` shows which predictors each has,
    and holds `rsq`, `adjr2`, `cp` and `bic` for choosing among them. `coef(search, 3)` gives the
    third model's coefficients.

    Example:
    search <- regsubsets(mpg ~ ., data = mtcars, nvmax = 10)
    summary(search)
    coef(search, which.max(summary(search)$adjr2))
    """
    matrix, names = _candidates(x, y.data)
    if nbest < 1 or (nvmax is not None and nvmax < 1):
        raise RError("'nbest' and 'nvmax' must be at least 1")
    if method == "exhaustive" and len(names) + intercept > _MOST_COLUMNS and not really_big:
        raise RError(
            "Exhaustive search will be S L O W, must specify really.big=T",
            hint=f'There are {len(names)} columns, counting dummies. Try method = "forward".',
        )
    inside, outside = _flags(names, force_in), _flags(names, force_out)
    if (inside & outside).any():
        raise RError("Can't force the same variable in and out")
    order = np.argsort(outside.astype(int) - inside, kind="stable")
    reduced = _triangle([*[np.ones(len(y))] * intercept, matrix[:, order], y.data], weights)
    names = [*[INTERCEPT] * intercept, *(names[j] for j in order)]
    rank = least_squares(reduced[:, :-1], reduced[:, -1]).rank
    if rank < len(names):
        warn(f"{len(names) - rank}  linear dependencies found")
    largest = min((nvmax or len(names)) + intercept, rank)
    free = range(intercept + inside.sum(), len(names) - outside.sum())
    search = _search(reduced, free, largest - free.start, nbest, rank < len(names))
    _run(search, method, nested)
    asked = {"nvmax": largest, "nbest": nbest, "method": method, "intercept": intercept}
    found = _findings(search, reduced, names, free, intercept)
    return List.named({**found, **asked, "nn": len(y)}).with_class("regsubsets")


def _findings(
    search: SubsetSearch, reduced: Array, names: list[str], free: range, intercept: bool
) -> dict[str, object]:
    columns, subsets = np.arange(len(names)), search.found()
    which = np.tile(columns < free.start, (len(subsets), 1))
    for row, subset in zip(which, subsets, strict=True):
        row[np.add(subset, free.start)] = True
    squares = np.array([_squares(reduced, row) for row in which])
    best_of_each_size = np.unique(which.sum(axis=1), return_index=True)[1]
    total = _squares(reduced, columns < intercept)
    return {
        "np": len(names),
        "rss": Double([total, *squares[best_of_each_size]]),
        "ress": Double(squares),
        "xnames": Character(names),
        "force.in": Logical(columns < free.start).with_names(names),
        "force.out": Logical(columns >= free.stop).with_names(names),
        "sserr": _squares(reduced, columns >= 0),
        "nullrss": total,
        "which": Logical.from_array(which),
        "triangle": Double.from_array(reduced),
    }


@builtin("regsubsets.formula(x, data, ..., subset, na.action)")
def regsubsets_formula(
    x: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    dots: Dots,
    context: Context,
) -> List:
    """Search among the terms of a formula. Each dummy of a factor counts as a predictor."""
    frame = model_frame(x, data, subset=subset, na_action=na_action)
    require_rows(frame)
    design, y = design_matrix(frame), numeric_response(frame)
    require_finite_data(design, frame, y)
    found = call("regsubsets.default", design.without_intercept().to_r(), Double(y), dots)
    written = context.written_call or context.matched_call()
    return as_list(found).updated({"call": Call("regsubsets.formula", written.args, written.names)})


def _candidates(x: Value, y: Array) -> tuple[Array, list[str]]:
    matrix = call("as.matrix", x)
    if isinstance(matrix, Character):
        raise RError("character variables must be factors", hint="Use a formula: y ~ ., data = d.")
    numbers = as_double(matrix)
    rows, width = numbers.array.shape
    if rows != len(y):
        raise RError("y and x different lengths")
    if rows == 0:
        raise RError("0 (non-NA) cases")
    if width == 0:
        raise RError("there are no predictors to choose among")
    usual = list(ascii_lowercase[:width] if width <= 26 else map(str, range(1, width + 1)))
    names = (numbers.axis_labels(1) or Character(usual)).tolist()
    for values, labels in ((numbers.array, names), (y, ["y"])):
        require_finite(values, labels, "NA/NaN/Inf in foreign function call (arg 4)")
    return numbers.array, names


def _flags(names: list[str], chosen: Vector | None) -> Mask:
    return np.isin(np.arange(len(names)), [] if chosen is None else chosen_positions(names, chosen))


def _triangle(columns: list[Array], weights: Double | None) -> Array:
    """A few rows with the same cross products as all of them, and so the same regressions."""
    whole = np.column_stack(columns)
    if weights is not None:
        complaint = "'weights' must have one value for each complete row, and none negative"
        require_weights(weights.data, len(whole), complaint)
        whole *= np.sqrt(weights.data)[:, None]
    return np.asarray(np.linalg.qr(whole, mode="r"))


def _search(reduced: Array, free: range, largest: int, count: int, dependent: bool) -> SubsetSearch:
    rest = reduced[free.start :]  # what the columns that every model has leave unexplained
    return SubsetSearch(rest[:, free.start : free.stop], rest[:, -1], largest, count, dependent)


def _run(search: SubsetSearch, method: Method, nested: bool) -> None:
    match method:
        case "exhaustive":
            search.exhaustive()
        case "forward":
            search.forward(nested)
        case "backward":
            search.backward(nested)
        case "seqrep":
            search.replace_sequentially()


def _squares(reduced: Array, chosen: Mask) -> float:
    x, y = reduced[:, :-1][:, chosen], reduced[:, -1]
    return float(((y - linear_predictor(x, least_squares(x, y).coefficients)) ** 2).sum())


class Subsets(NamedTuple):
    """A `regsubsets` object, read back."""

    search: List

    def number(self, name: str) -> float:
        return number(self.search.get(name))

    @property
    def names(self) -> list[str]:
        return self.search.field("xnames", Character).tolist()

    @property
    def which(self) -> Mask:
        return self.search.field("which", Logical).array.astype(bool)

    @property
    def intercept(self) -> int:
        return int(self.number("intercept"))

    def measures(self) -> dict[str, Array]:
        n, sizes = self.number("nn"), self.which.sum(axis=1)
        squares = self.search.field("ress", Double).data
        usable = (~self.search.field("force.out", Logical).is_true()).sum()
        with np.errstate(all="ignore"):
            left = squares / self.number("nullrss")
            return {
                "rsq": 1 - left,
                "rss": squares,
                "adjr2": 1 - left * (n - self.intercept) / (n - sizes),
                "cp": squares * (n - usable) / self.number("sserr") - n + 2 * sizes,
                "bic": n * np.log(left) + sizes * np.log(n),
            }

    def estimates(self, position: int) -> tuple[Double, Double]:
        """The coefficients of a model, counted from 1, and their covariance."""
        if not 1 <= position <= len(self.which):
            hint = f"The search kept {len(self.which)} models. Raise nvmax for larger ones."
            raise RError("subscript out of bounds", hint=hint)
        chosen, reduced = self.which[position - 1], self.search.field("triangle", Double).array
        solution = least_squares(reduced[:, :-1][:, chosen], reduced[:, -1])
        names = np.array(self.names, object)[chosen]
        variance = _squares(reduced, chosen) / max(self.number("nn") - solution.rank, 1)
        covariance, kept = variance * unscaled_covariance(solution.triangle), names[solution.kept]
        return (
            Double(solution.coefficients).with_names(names.tolist()),
            Double.from_array(covariance, kept.tolist(), kept.tolist()),
        )


@builtin("summary.regsubsets(object, all.best = TRUE, matrix = TRUE, matrix.logical = FALSE, ...)")
def summary_regsubsets(object_: List, all_best: bool, matrix: bool, matrix_logical: bool) -> List:
    """Which predictors each model has, with its R-squared, adjusted R-squared, Cp and BIC."""
    subsets = Subsets(object_)
    first, names = subsets.intercept, subsets.names
    sizes = subsets.which.sum(axis=1) - first
    places = np.arange(len(sizes)) - np.searchsorted(sizes, sizes) + 1
    shown = (places == 1) | all_best
    which = subsets.which[shown]
    labels = [f"{size}  ( {place} )" for size, place in zip(sizes, places, strict=True)]
    stars = Character.from_array(np.where(which[:, first:], "*", " ").astype(object))
    marks = Logical.from_array(which[:, first:]) if matrix_logical else stars
    rows = np.array(labels, object)[shown].tolist()
    parts = {
        "which": Logical.from_array(which, list(map(str, sizes[shown])), names),
        **{name: Double(values[shown]) for name, values in subsets.measures().items()},
        "outmat": marks.with_dimnames(rows, names[first:]) if matrix else None,
        "obj": object_,
    }
    return present(parts).with_class("summary.regsubsets")


@builtin("print.regsubsets(x, ...)")
def print_regsubsets(x: List) -> Invisible:
    """Show what a search for subsets was asked to do."""
    subsets, fitted_by = Subsets(x), x.get("call")
    first, names = subsets.intercept, subsets.names
    write_lines(
        [
            "Subset selection object",
            *(["Call: " + "\n".join(deparse(fitted_by))] if fitted_by else []),
            f"{len(names) - first} Variables {' (and intercept)' * first}",
        ]
    )
    forced = np.column_stack([x.field(name, Logical).data for name in ("force.in", "force.out")])
    call("print", Logical.from_array(forced[first:], names[first:], ["Forced in", "Forced out"]))
    count, largest = subsets.number("nbest"), subsets.number("nvmax") - first
    write_lines(
        [
            f"{count:.0f} subsets of each size up to {largest:.0f}",
            f"Selection Algorithm: {x.field('method', Character).data[0]}",
        ]
    )
    return Invisible(x)


@builtin("print.summary.regsubsets(x, ...)")
def print_summary_regsubsets(x: List) -> Invisible:
    """Show the predictors of each model."""
    print_regsubsets(x.field("obj", List))
    call("print", x.get("outmat") or NULL)
    return Invisible(x)


def _one_or_all(values: list[Double]) -> Value:
    return values[0] if len(values) == 1 else List(values)


@builtin("coef.regsubsets(object, id, vcov = FALSE, ...)")
def coef_regsubsets(object_: List, id_: list[int], vcov: bool) -> Value:
    """The coefficients of the models at the positions `id` in the summary."""
    pairs = map(Subsets(object_).estimates, id_)
    return _one_or_all([values.with_attr("vcov", v if vcov else None) for values, v in pairs])


@builtin("vcov.regsubsets(object, id, ...)")
def vcov_regsubsets(object_: List, id_: list[int]) -> Value:
    """The covariance of those coefficients."""
    return _one_or_all([Subsets(object_).estimates(position)[1] for position in id_])


@builtin(
    'plot.regsubsets(x, labels = NULL, main = NULL, scale = c("bic", "Cp", "adjr2", "r2"),'
    " col = gray(seq(0, 0.9, length = 10)), ...)"
)
def plot_regsubsets(
    x: List,
    labels: list[str] | None,
    main: Value | None,
    scale: Literal["bic", "Cp", "adjr2", "r2"],
    col: Value,
    dots: Dots,
) -> None:
    """A row for each model, with the best on top, shaded where it has a predictor."""
    subsets = Subsets(x)
    values = subsets.measures()[{"Cp": "cp", "r2": "rsq"}.get(scale, scale)]
    badness = np.nan_to_num(-values if scale.endswith("r2") else values)
    order, palette = np.argsort(-badness, kind="stable"), colours(col)
    shares = (badness - badness.min()) / (np.ptp(badness) or 1)
    shades = palette[np.minimum(shares * len(palette), len(palette) - 1).astype(int)]
    cells = np.where(subsets.which[:, :, None], shades[:, None], 0)[order]
    look = Look.of(dots).otherwise(main=main or NULL, ylab=scale, las=2)
    axes = new_panel(look)
    axes.imshow(cells, origin="lower", aspect="auto", interpolation="nearest")
    axes.grid(False)
    name_ticks(axes, "x", np.arange(len(subsets.names)), labels or subsets.names, look)
    name_ticks(axes, "y", np.arange(len(order)), align(format_numbers(values[order], 2)), look)
