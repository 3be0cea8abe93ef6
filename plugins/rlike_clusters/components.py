"""Principal components: `prcomp`, by the singular value decomposition, and the older `princomp`."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Call,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    Promise,
    RError,
    Table,
    Value,
    Vector,
    as_character,
    as_double,
    builtin,
    call,
    design_matrix,
    is_text,
    listed,
    model_frame,
    padded,
    print_under,
    write,
)
from rlike_clusters.inputs import as_matrix, finite_table, matching_columns, numbers, quoted_columns

_IMPORTANCE = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
_FROM_FORMULA = "formula, data = NULL, subset, na.action, ..."


@builtin(
    "prcomp(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL, rank. = NULL, ...)",
    generic=True,
)
def prcomp(
    x: Value, retx: bool, center: Value, scale_: Value, tol: float | None, rank_: int | None
) -> Value:
    """Principal components: new, uncorrelated columns that hold the most variance first.

    x: numeric columns.
    scale.: TRUE gives each column equal weight, which matters when their units differ.
    The result's $rotation has each column's weights, and $x each row's scores. Signs are arbitrary.

    Example:
        pca <- prcomp(USArrests, scale. = TRUE)
        summary(pca)
        pca$rotation
    """
    table = finite_table(
        x, "infinite or missing values in 'x'", if_text="'x' must be numeric or complex"
    )
    scaled = as_double(call("scale", as_matrix(table), center, scale_))
    _require_spread(
        table, scaled.attr("scaled:scale"), "cannot rescale a constant/zero column to unit variance"
    )
    if scaled.has_na():
        raise RError("infinite or missing values in 'x'", hint="Check 'center' and 'scale.'.")
    _, singular, axes = np.linalg.svd(scaled.array, full_matrices=False)
    sdev = singular / np.sqrt(max(len(table.data) - 1, 1))
    kept = len(sdev) if tol is None else int((sdev > sdev[0] * tol).sum())
    if rank_ is not None and rank_ < 1:
        raise RError("as.integer(rank.) > 0 is not TRUE")
    rotation = axes[: min(kept, rank_ or kept)].T
    names = [f"PC{number + 1}" for number in range(rotation.shape[1])]
    fields = {
        "sdev": Double(sdev),
        "rotation": Double.from_array(rotation, table.columns, names),
        "center": scaled.attr("scaled:center") or False,
        "scale": scaled.attr("scaled:scale") or False,
        **({"x": Double.from_array(scaled.array @ rotation, table.rows, names)} if retx else {}),
    }
    return List.named(fields).with_class("prcomp")


def _require_spread(table: Table, spread: Value | None, complaint: str) -> None:
    constant = as_double(spread or NULL).data == 0
    if constant.any():
        names = listed(np.array(quoted_columns(table))[constant])
        raise RError(complaint, hint=f"Leave out {names}, where every row has the same value.")


@builtin(f"princomp.formula({_FROM_FORMULA})")
@builtin(f"prcomp.formula({_FROM_FORMULA})")
def from_formula(
    formula: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    dots: Dots,
    context: Context,
) -> Value:
    """Principal components of the columns in a formula such as ~ a + b."""
    name = context.dispatch.generic if context.dispatch else "prcomp"
    frame = model_frame(formula, data, subset=subset, na_action=na_action)
    if frame.terms.response is not None:
        raise RError("response not allowed in formula", hint="Start the formula with ~.")
    others = [n for n, c in frame.columns.items() if is_text(c)]
    if others:
        hint = f"Leave out {listed(others)}."
        raise RError("PCA applies only to numerical variables", hint=hint)
    design = design_matrix(frame).without_intercept()
    result = call(name, Double.from_array(design.x, frame.rows, design.columns), dots)
    assert isinstance(result, List)
    result = result.updated({"call": context.matched_call(name)})
    if frame.na_action is None:
        return result
    scores = "x" if name == "prcomp" else "scores"
    if isinstance(found := result.get(scores), Double):
        result = result.updated({scores: padded(found, frame.na_action)})
    return result.updated({"na.action": frame.na_action})


def weights_of(model: List) -> Double:
    return model.field("loadings" if model.get("loadings") else "rotation", Double)


def scores_of(model: List) -> Double:
    found = model.get("scores") or model.get("x")
    if not isinstance(found, Double) or not found.is_matrix:
        raise RError("no scores are available: refit with 'retx=TRUE'")
    return found


def standardisation(model: List) -> tuple[Array, Array]:
    """What was taken from each column, and what it was then divided by."""
    centre, scale = numbers(model, "center"), numbers(model, "scale")
    return centre, np.ones(1) if isinstance(model.get("scale"), Logical) else scale


@builtin("predict.princomp(object, newdata, ...)")
@builtin("predict.prcomp(object, newdata, ...)")
def predict(object_: List, newdata: Value | None) -> Value:
    """The scores of new rows on the principal components."""
    if newdata is None:
        return scores_of(object_)
    if not newdata.inherits("data.frame") and newdata.attr("dim") is None:
        raise RError("'newdata' must be a matrix or data frame")
    weights, (centre, scale) = weights_of(object_), standardisation(object_)
    complaint = "'newdata' does not have named columns matching one or more of the original columns"
    table = matching_columns(newdata, weights.axis_labels(0), len(weights.array), complaint)
    scores = (table.data - centre) / scale @ weights.array
    return Double.from_array(scores, table.rows, weights.axis_labels(1))


@builtin("print.prcomp(x, print.x = FALSE, ...)")
def print_prcomp(x: List, print_x: bool, dots: Dots) -> Invisible:
    """Show the components' standard deviations and weights."""
    rows, columns = weights_of(x).array.shape
    print_under(f"Standard deviations (1, .., p={len(numbers(x, 'sdev'))}):\n", x.get("sdev"), dots)
    print_under(f"\nRotation (n x k) = ({rows} x {columns}):\n", weights_of(x), dots)
    if print_x and x.get("x"):
        print_under("\nRotated variables:\n", x.get("x"), dots)
    return Invisible(x)


def importance(model: List) -> Array:
    """A row each for the standard deviations, the shares of variance, and their running total."""
    sdev = numbers(model, "sdev")
    shares = sdev**2 / (sdev**2).sum()
    return np.array([sdev, shares, shares.cumsum()])


@builtin("summary.prcomp(object, ...)")
def summarise_prcomp(object_: List) -> Value:
    """The share of the variance that each component holds."""
    table = importance(object_)
    names = as_character(weights_of(object_).axis_labels(1) or NULL).tolist()
    names += [""] * (table.shape[1] - len(names))  # for those that rank. left out
    table[1:] = table[1:].round(5)
    added = {"importance": Double.from_array(table, _IMPORTANCE, names)}
    return object_.updated(added).with_class("summary.prcomp")


@builtin('print.summary.prcomp(x, digits = max(3L, getOption("digits") - 3L), ...)')
def print_prcomp_summary(x: List, digits: int, dots: Dots) -> Invisible:
    """Show the share of the variance that each component holds."""
    kept, total = weights_of(x).array.shape[1], len(numbers(x, "sdev"))
    which = f"first k={kept} (out of {total}) " if kept < total else ""
    table = x.field("importance", Double)
    shown = Double.from_array(table.array[:, :kept], _IMPORTANCE, weights_of(x).axis_labels(1))
    print_under(f"Importance of {which}components:\n", shown, dots, digits=digits)
    return Invisible(x)


@builtin(
    "princomp(x, cor = FALSE, scores = TRUE, covmat = NULL, subset = NULL, fix_sign = TRUE, ...)",
    generic=True,
)
def princomp(
    x: Value | None, cor: bool, scores: bool, covmat: Value | None, fix_sign: bool, context: Context
) -> Value:
    """Principal components from the covariance matrix, or with cor = TRUE the correlations.

    It divides by n where prcomp() divides by n - 1.

    Example:
        pca <- princomp(USArrests, cor = TRUE)
        summary(pca)
        loadings(pca)
    """
    table = finite_table(covmat or x or NULL, "'x' must contain finite values only")
    rows, columns = table.data.shape
    if covmat is not None:
        if rows != columns:
            raise RError("'covmat' is not a valid covariance list")
        centre, covariance = Double.all_na(columns).data, table.data
    elif rows < columns:
        problem = "'princomp' can only be used with more units than variables"
        raise RError(problem, hint="prcomp() has no such limit.")
    else:
        centre = table.data.mean(axis=0)
        covariance = (table.data - centre).T @ (table.data - centre) / rows
    scale = np.sqrt(np.diag(covariance)) if cor else np.ones(columns)
    _require_spread(table, Double(scale), "cannot use 'cor = TRUE' with a constant variable")
    variances, axes = np.linalg.eigh(covariance / np.outer(scale, scale))
    axes = axes[:, ::-1] * np.where(fix_sign & (axes[0, ::-1] < 0), -1, 1)
    names = [f"Comp.{number + 1}" for number in range(columns)]
    scored = Double.from_array((table.data - centre) / scale @ axes, table.rows, names)
    fields = {
        "sdev": Double(np.sqrt(variances[::-1].clip(min=0))).with_names(names),
        "loadings": Double.from_array(axes, table.columns, names).with_class("loadings"),
        "center": Double(centre).with_names(table.columns),
        "scale": Double(scale).with_names(table.columns),
        "n.obs": Integer.of([None if covmat else rows]),
        "scores": scored if scores and covmat is None else None,
        "call": context.matched_call("princomp"),
    }
    return List.named(fields).with_class("princomp")


@builtin("print.princomp(x, ...)")
def print_princomp(x: List, dots: Dots) -> Invisible:
    """Show the components' standard deviations."""
    write("Call:\n")
    call("dput", x.field("call", Call))
    print_under("\nStandard deviations:\n", x.get("sdev"), dots)
    count = as_character(x.field("n.obs", Vector)).data[0] or "NA"
    write(f"\n {len(numbers(x, 'scale'))}  variables and  {count} observations.\n")
    return Invisible(x)


@builtin("summary.princomp(object, loadings = FALSE, cutoff = 0.1, ...)")
def summarise_princomp(object_: List, loadings: bool, cutoff: float) -> Value:
    """The share of the variance that each component holds."""
    added = {"cutoff": cutoff, "print.loadings": loadings}
    return object_.updated(added).with_class("summary.princomp")


@builtin(
    "print.summary.princomp(x, digits = 3L, loadings = x$print.loadings, cutoff = x$cutoff, ...)"
)
def print_princomp_summary(
    x: List, digits: int, loadings: bool, cutoff: float, dots: Dots
) -> Invisible:
    """Show the share of the variance that each component holds."""
    table = Double.from_array(importance(x), _IMPORTANCE, weights_of(x).axis_labels(1))
    print_under("Importance of components:\n", table, dots)
    if loadings:
        _show_loadings(weights_of(x), digits, cutoff, dots)
    return Invisible(x)


@builtin("loadings(x, ...)")
def loadings_of(x: List) -> Value | None:
    """The weights of a princomp() result. Those of prcomp() are in $rotation."""
    return x.get("loadings")


def _show_loadings(x: Double, digits: int, cutoff: float, dots: Dots) -> None:
    texts = as_character(call("format", call("round", x.without("class"), digits)))
    blanked = np.where(np.abs(x.data) < cutoff, " " * len(texts.data[0]), texts.data)
    print_under(
        "\nLoadings:\n", Character(blanked, x.keeping("dim", "dimnames")), dots, quote=False
    )


@builtin("print.loadings(x, digits = 3L, cutoff = 0.1, sort = FALSE, ...)")
def print_loadings(x: Double, digits: int, cutoff: float, dots: Dots) -> Invisible:
    """Show weights, with the small ones left blank."""
    if not x.is_matrix or len(x) == 0:
        raise RError("'x' must be a matrix of loadings")
    _show_loadings(x, digits, cutoff, dots)
    squares = (x.array**2).sum(axis=0)
    shares = squares / len(x.array)
    rows = ["SS loadings", "Proportion Var", "Cumulative Var"]
    table = Double.from_array(np.array([squares, shares, shares.cumsum()]), rows, x.axis_labels(1))
    print_under("\n", call("round", table, digits), dots)
    return Invisible(x)
