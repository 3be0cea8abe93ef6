"""`trainControl`, and the rows that each resample trains on."""

from __future__ import annotations

import math
from typing import Literal

from rlike.plugin.api import (
    NULL,
    Character,
    Function,
    List,
    RandomStream,
    RError,
    Unsupported,
    Vector,
    as_integer,
    as_list,
    builtin,
    note,
    number,
    session_stream,
    warn,
)
from rlike_evaluation import partitions
from rlike_evaluation.partitions import Splits

R_PACKAGE = "caret"

_SCHEMES = ("boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "oob", "none")
_SAVING = {"TRUE": "all", "FALSE": "none", "all": "all", "final": "final", "none": "none"}


@builtin(
    'trainControl(method = "boot", number = ifelse(grepl("cv", method), 10, 25),'
    ' repeats = ifelse(grepl("[d_]cv$", method), 1, NA), p = 0.75, search = "grid",'
    ' verboseIter = FALSE, returnData = TRUE, returnResamp = "final", savePredictions = FALSE,'
    ' classProbs = FALSE, summaryFunction = NULL, selectionFunction = "best",'
    " preProcOptions = list(), sampling = NULL, index = NULL, indexOut = NULL, seeds = NA,"
    " allowParallel = TRUE)",
    ignore=["allowParallel", "returnData"],
)
def train_control(
    method: str,
    number_: int,
    repeats: float,
    p: float,
    search: Literal["grid", "random"],
    verbose_iter: bool,
    return_resamp: Literal["final", "all", "none"],
    save_predictions: str,
    class_probs: bool,
    summary_function: Function | None,
    selection_function: Literal["best", "oneSE"],
    pre_proc_options: List,
    sampling: Literal["up", "down"] | None,
    index: List | None,
) -> List:
    """How `train` judges each candidate model.

    `method` is "cv" for `number` folds, "repeatedcv", "LOOCV", "boot", "LGOCV" for repeated
    holdouts, "oob" for a forest's own estimate, or "none".
    `search = "random"` draws the candidates. To choose by the area under the
    ROC curve, add `classProbs = TRUE, summaryFunction = twoClassSummary`. `sampling = "down"` or
    `"up"` evens out the classes before each fit.

    Example:
        folds <- trainControl(method = "cv", number = 5)
        train(Species ~ ., data = iris, method = "knn", trControl = folds)
    """
    scheme = next((name for name in _SCHEMES if name.lower() == method.lower()), None)
    if scheme is None:
        hint = f"It has {', '.join(_SCHEMES)}."
        raise Unsupported(f'rlike has no resampling method "{method}".', hint=hint)
    if scheme == "LOOCV" and method != scheme:
        note(
            f'With "{method}", R would score each row alone, which spoils Kappa, RMSE and Rsquared.'
            ' rlike scores all the rows together. For R to agree, write "LOOCV".'
        )
    if scheme != "repeatedcv" and not math.isnan(repeats):
        warn("`repeats` has no meaning for this resampling method.")
    if scheme == "repeatedcv" and not 1 <= repeats < math.inf:
        raise RError("'repeats' must be a number, and at least 1")
    if save_predictions not in _SAVING:
        raise RError('`savePredictions` should be either logical or "all", "final" or "none"')
    components = {
        "method": scheme,
        "number": float(number_),
        "repeats": repeats,
        "search": search,
        "p": p,
        "verboseIter": verbose_iter,
        "returnResamp": return_resamp,
        "savePredictions": _SAVING[save_predictions],
        "classProbs": class_probs,
        "summaryFunction": summary_function,
        "selectionFunction": selection_function,
        "preProcOptions": pre_proc_options,
        "sampling": sampling,
        "index": index,
    }
    return List.named(components)


def setting(parts: List, name: str) -> str:
    """A component that is one string."""
    return str(parts.field(name, Character).data[0])


def is_pooled(control: List) -> bool:
    """Whether all the held-out rows are scored together, and not each resample alone."""
    return setting(control, "method") in ("LOOCV", "oob")


def training_rows(control: List, y: Vector) -> Splits:
    """caret takes one draw, and makes the resamples from a stream that it seeds with it."""
    session, stream = session_stream(), RandomStream()
    stream.rounding = session.rounding
    stream.seed(int(session.sample(2**31 - 1, 1)[0]) + 1)
    scheme, count = setting(control, "method"), int(number(control.get("number")))
    if len(given := as_list(control.get("index") or NULL)):
        parts = [as_integer(rows).data - 1 for rows in given.tolist()]
        if any(len(rows) == 0 or rows.min() < 0 or rows.max() >= len(y) for rows in parts):
            raise RError(f"'index' must hold row numbers from 1 to {len(y)}")
        return dict(zip(given.names or partitions.numbered("Resample", parts), parts, strict=True))
    if scheme in ("oob", "none"):
        return {}
    if count < (2 if "cv" in scheme else 1):
        raise RError("'number' is too small", hint="Cross-validation needs at least 2 folds.")
    if scheme == "LOOCV":
        return partitions.folds(y, len(y), stream, training=True)
    if scheme == "cv":
        return partitions.folds(y, count, stream, training=True)
    if scheme == "repeatedcv":
        return partitions.repeated_folds(y, count, int(number(control.get("repeats"))), stream)
    if scheme == "LGOCV":
        return partitions.partitions(y, count, number(control.get("p")), min(5, len(y)), stream)
    return partitions.bootstraps(len(y), count, stream)


def scheme_title(control: List) -> str:
    count, repeats, p = (number(control.get(name)) for name in ("number", "repeats", "p"))
    return {
        "boot": f"Bootstrapped ({len(control.get('index') or NULL)} reps)",
        "cv": f"Cross-Validated ({count:.0f} fold)",
        "repeatedcv": f"Cross-Validated ({count:.0f} fold, repeated {repeats:.0f} times)",
        "LOOCV": "Leave-One-Out Cross-Validation",
        "LGOCV": f"Repeated Train/Test Splits Estimated ({count:.0f} reps, {100 * p:g}%)",
        "oob": "Out of Bag Resampling",
        "none": "None",
    }[setting(control, "method")]
