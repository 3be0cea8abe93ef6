"""Splitting rows at random, with the draws that caret and caTools make."""

from __future__ import annotations

import math

import numpy as np

from rlike.plugin.api import (
    Array,
    Atomic,
    Double,
    Integer,
    List,
    Logical,
    RandomStream,
    RError,
    Value,
    Vector,
    as_double,
    as_factor,
    as_integer,
    builtin,
    call,
    codes_of,
    is_factor,
    is_frame,
    levels_of,
    make_factor,
    note,
    positions_by_group,
    quantiles,
    require_memory,
    session_stream,
    unfactor,
    warn,
)

R_PACKAGE = "caret"

_CELLS_A_PART = 50
"""What one more set of rows costs in memory, however few it holds."""

Splits = dict[str, Array]
"""Sets of rows by name, counted from 0."""


def _strata(y: Value, breaks: int) -> Vector:
    """A factor of the classes, or of the bins between that many quantiles of a number."""
    if not isinstance(y, Atomic) or len(y) < 2:
        hint = "Give the outcome column, such as d$y, and check how its name is spelt."
        raise RError("y must have at least 2 data points", hint=hint)
    if y.has_na():
        raise RError(
            "missing values and NaN's not allowed if 'na.rm' is FALSE",
            hint="Some outcomes are NA. Drop those rows before splitting.",
        )
    if is_factor(y) or not isinstance(y, Double | Integer) or np.ptp(y.data) == 0:
        return as_factor(y)
    shares = as_double(call("seq", 0, 1, **{"length.out": breaks})).data
    edges = Double(np.unique(quantiles(as_double(y).data, shares)))
    bins = call("cut", y, edges, **{"include.lowest": True})
    assert isinstance(bins, Vector)
    return bins


def rows_by_level(strata: Vector) -> dict[str, Array]:
    levels = levels_of(strata)
    return dict(zip(levels, positions_by_group(codes_of(strata), len(levels)), strict=True))


def _labels(stem: str, count: int) -> list[str]:
    return [f"{stem}{i:0{len(str(count))}}" for i in range(1, count + 1)]


def numbered(stem: str, parts: list[Array]) -> Splits:
    return dict(zip(_labels(stem, len(parts)), parts, strict=True))


def partitions(y: Value, times: int, p: float, groups: int, stream: RandomStream) -> Splits:
    if not 0 <= p <= 1:
        message = "cannot take a sample larger than the population when 'replace = FALSE'"
        raise RError(message, hint="p is a share between 0 and 1, such as 0.7.")
    if isinstance(y, Vector) and is_factor(y) and y.has_na():  # which make a class of their own
        y = make_factor(np.where(y.is_na(), len(levels_of(y)), codes_of(y)), [*levels_of(y), "NA"])
    strata = rows_by_level(_strata(y, max(groups, 2)))
    if empty := ", ".join(name for name, rows in strata.items() if len(rows) == 0):
        warn(f"Some classes have no records ( {empty} ) and these will be ignored")
    if single := ", ".join(n for n, rows in strata.items() if len(rows) == 1):
        warn(
            f"Some classes have a single record ( {single} ) and these will be selected for the"
            " sample"
        )

    def drawn(rows: Array) -> Array:
        return rows[stream.sample(len(rows), math.ceil(len(rows) * p))] if len(rows) > 1 else rows

    require_memory(times * (len(y) + _CELLS_A_PART))
    parts = [np.sort(np.concatenate(list(map(drawn, strata.values())))) for _ in range(times)]
    return numbered("Resample", parts)


def fold_numbers(y: Value, k: int, stream: RandomStream) -> Array:
    """Each row's fold, from 0. Each stratum is dealt out evenly, and its spare rows at random."""
    if k < 1:
        raise RError("the number of folds must be at least 1")
    labels = unfactor(_strata(y, min(max(len(y) // k, 2), 5)))
    # caret takes the strata in the alphabetical order of their labels, even those of bins.
    strata, folds = rows_by_level(as_factor(labels)), np.arange(len(y))
    for rows in strata.values() if k < len(y) else ():
        rounds, spare = divmod(len(rows), k)
        dealt = np.append(np.tile(np.arange(k), rounds), stream.sample(k, spare))
        folds[rows] = dealt[stream.sample(len(rows), len(rows))] if rounds else dealt
    return folds


def folds(y: Value, k: int, stream: RandomStream, *, training: bool) -> Splits:
    numbers = fold_numbers(y, k, stream)
    used = np.unique(numbers)
    require_memory(len(numbers) * len(used) if training else 0)
    return numbered("Fold", [np.flatnonzero((numbers == i) != training) for i in used])


def repeated_folds(y: Value, k: int, times: int, stream: RandomStream) -> Splits:
    require_memory(times * min(k, len(y)) * len(y))
    return {
        f"{fold}.{repeat}": rows
        for repeat in _labels("Rep", times)
        for fold, rows in folds(y, k, stream, training=True).items()
    }


def bootstraps(size: int, times: int, stream: RandomStream) -> Splits:
    require_memory(times * (size + _CELLS_A_PART))
    return numbered("Resample", [np.sort(stream.sample(size, size, True)) for _ in range(times)])


def splits_to_r(splits: Splits, as_list: bool = True) -> Value:
    if as_list or not splits:
        return List.named({name: Integer(rows + 1) for name, rows in splits.items()})
    return Integer.from_array(np.column_stack(list(splits.values())) + 1, None, list(splits))


@builtin("createDataPartition(y, times = 1, p = 0.5, list = TRUE, groups = min(5, length(y)))")
def create_data_partition(y: Value, times: int, p: float, list_: bool, groups: int) -> Value:
    """Pick a share `p` of the rows for training, keeping the mix of the outcome `y`.

    Example:
        set.seed(1)
        rows <- createDataPartition(iris$Species, p = 0.7, list = FALSE)
        table(iris$Species[rows])
    """
    return splits_to_r(partitions(y, times, p, groups, session_stream()), list_)


@builtin("createFolds(y, k = 10, list = TRUE, returnTrain = FALSE)")
def create_folds(y: Value, k: int, list_: bool, return_train: bool) -> Value:
    """Deal the rows into `k` folds for cross-validation, each with the mix of the outcome `y`.

    Example:
        str(createFolds(iris$Species, k = 5))
    """
    if list_:
        return splits_to_r(folds(y, k, session_stream(), training=return_train))
    return Integer(fold_numbers(y, k, session_stream()) + 1)


@builtin("createMultiFolds(y, k = 10, times = 5)")
def create_multi_folds(y: Value, k: int, times: int) -> Value:
    """The training rows of each fold of a repeated cross-validation.

    Example:
        lengths(createMultiFolds(iris$Species, k = 3, times = 2))
    """
    return splits_to_r(repeated_folds(y, k, times, session_stream()))


@builtin("createResample(y, times = 10, list = TRUE)")
def create_resample(y: Vector, times: int, list_: bool) -> Value:
    """Bootstrap samples of the rows: as many as there are, drawn with replacement.

    Example:
        createResample(1:8, times = 2)
    """
    return splits_to_r(bootstraps(len(y), times, session_stream()), list_)


@builtin("sample.split(Y, SplitRatio = 2/3, group = NULL)", package="caTools")
def sample_split(y: Vector, split_ratio: float) -> Logical:
    """TRUE for a share `SplitRatio` of each class of `Y`: the training rows.

    Example:
        set.seed(1)
        split <- sample.split(titanic$survived, SplitRatio = 0.7)
        table(split, titanic$survived)
    """
    size, share = len(y), abs(split_ratio)
    if not share < size:
        raise RError(
            "Error in sample.split: 'SplitRatio' parameter has to be i [0, 1] range or"
            " [1, length(Y)] range",
            hint=None if size else "Y is empty. Check how the column's name is spelt.",
        )
    if is_frame(y):
        note(
            "Given a whole table, sample.split() draws one value for each column, and the pattern"
            " then repeats down the rows. Give it the outcome column, as in sample.split(d$y)."
        )
        y = Integer(np.arange(size))
    first = as_integer(call("match", y, y)).data if isinstance(y, Atomic) else np.arange(size)
    classes, chosen = codes_of(as_factor(Integer(first))), np.zeros(size, bool)
    count = classes.max() + 1
    if count == 1 or 2 * count > size:
        wanted = int(share if share >= 1 else share * size)
        chosen[np.argsort(session_stream().uniform(size), kind="stable")[:wanted]] = True
        return Logical(chosen)
    for rows in positions_by_group(np.where(y.is_na(), -1, classes), count):
        wanted = round(len(rows) * (share / size if share >= 1 else share))
        chosen[rows[np.argsort(session_stream().uniform(len(rows)), kind="stable")[:wanted]]] = True
    if share >= 1 and (excess := int(chosen.sum()) - int(share)):
        rows = np.flatnonzero(chosen == (excess > 0))
        chosen[rows[session_stream().sample(len(rows), abs(excess))]] = excess < 0
    return Logical(chosen)
