"""k nearest neighbours, as the packages class and FNN have it.

In class, rows that tie with the k-th get a vote, and a tied vote is settled at random. In FNN
exactly k vote, and a tied vote goes to the first level.
"""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Context,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Table,
    Value,
    Vector,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    codes_of,
    format_number,
    is_frame,
    is_text,
    levels_of,
    listed,
    make_factor,
    note,
    number,
    parse_number,
    random_argmax,
    require_finite,
    table_of,
    unfactor,
    warn,
    write,
)
from rlike_classifiers import cases
from rlike_classifiers.searching import Search
from rlike_classifiers.voting import elected, tally

R_PACKAGE = "FNN"

_ALGORITHM = 'algorithm = c("kd_tree", "cover_tree", "brute")'


def _with_numerals_read(x: Value) -> Value:
    """R reads a factor whose labels are numbers, such as `factor(Education)`, as those numbers."""
    columns = as_list(x).items() if is_frame(x) else []
    texts = {name: c for name, c in columns if isinstance(c, Vector) and is_text(c)}
    labels = (label for column in texts.values() for label in levels_of(as_factor(column)))
    if not texts or any(parse_number(label or "") is None for label in labels):
        return x
    note(
        f"The labels of {listed(texts)} are being used as numbers, so that 1 is nearer to 2 than"
        " to 3. If they are only codes, make dummies."
    )
    return as_double(call("as.matrix", x))


def _numbers(x: Value, argument: str) -> Table:
    table = table_of(_with_numerals_read(x), "NA/NaN/Inf in foreign function call (arg 6)")
    width = table.data.shape[1]
    names = table.columns.tolist() if table.columns else [f"column {j + 1}" for j in range(width)]
    labels = [f"{name} of '{argument}'" for name in names]
    require_finite(table.data, labels, "no missing values are allowed")
    return table


def _search(train: Value, test: Value | None) -> Search:
    old = _numbers(train, "train")
    if old.data.size == 0:
        raise RError("'train' is empty")
    if test is None:
        return Search(old.data, None)
    new = _numbers(test, "test")
    x = new.data.T if new.is_vector and old.data.shape[1] > 1 else new.data
    if x.shape[1] != old.data.shape[1]:
        raise RError(
            "dims of 'test' and 'train' differ",
            hint=f"train has {old.data.shape[1]} columns and test has {x.shape[1]}."
            " Give both the same predictors, without the outcome.",
        )
    wanted, given = ((table.columns or Character([])).tolist() for table in (old, new))
    if wanted != given and sorted(set(wanted)) == sorted(given):
        note(
            "The columns of test are in another order than those of train. rlike has matched them"
            f" by name, but R goes by position. For R to agree, order them {listed(wanted)}."
        )
        x = x[:, [given.index(name) for name in wanted]]
    return Search(old.data, x)


def checked_k(k: int, available: int) -> int:
    if k < 1 or available < 1:
        raise RError(f"k = {min(k, available)} must be at least 1")
    if k > available:
        warn(f"k = {k} exceeds number {available} of patterns")
    return min(k, available)


def _outcomes(y: Vector, search: Search) -> Vector:
    cases.require_one_each(len(search.train), y, "'train' and 'class' have different lengths")
    if y.has_na():
        raise RError("no missing values are allowed", hint="Some training outcomes are NA.")
    return y


@builtin(
    "knn(train, test, cl, k = 1, l = 0, prob = FALSE, use.all = TRUE)",
    package="class",
)
def knn(
    train: Value, test: Value | None, cl: Vector, k: int, l_: int, prob: bool, use_all: bool
) -> Value:
    """Classify each row of `test` by the vote of its `k` nearest rows in `train`.

    `cl` holds the classes of `train`. The columns must be numbers, and should be on one scale:
    see `scale`. A tied vote is settled at random. `prob = TRUE` adds the winner's share of the
    vote, and with fewer than `l` votes the answer is NA.

    Example:
        rows <- seq(1, 150, by = 2)
        guess <- knn(iris[rows, 1:4], iris[-rows, 1:4], cl = iris$Species[rows], k = 3)
        table(guess, actual = iris$Species[-rows])
    """
    search = _search(train, test)
    y, k = as_factor(_outcomes(cl, search)), checked_k(k, search.available)
    votes, sizes = tally(search, cases.indicators(y).T, k, "all" if use_all else "drawn")
    classes = make_factor(elected(votes, l_, sizes - k), levels_of(y))
    return classes.with_attr("prob", Double(votes.max(axis=1) / sizes) if prob else None)


@builtin("knn.cv(train, cl, k = 1, l = 0, prob = FALSE, use.all = TRUE)", package="class")
def knn_cv(train: Value, cl: Vector, k: int, l_: int, prob: bool, use_all: bool) -> Value:
    """Classify each training row by its `k` nearest among the others: leave-one-out validation."""
    return knn(train, None, cl, k, l_, prob, use_all)


@builtin("knn1(train, test, cl)", package="class")
def knn1(train: Value, test: Value, cl: Vector) -> Integer:
    """Give each row of `test` the class of its nearest row in `train`.

    Example:
        knn1(RidingMowers[1:2], data.frame(Income = 60, Lot_Size = 20), RidingMowers$Ownership)
    """
    search = _search(train, test)
    y = as_factor(_outcomes(cl, search))
    votes, sizes = tally(search, cases.indicators(y).T, 1)
    winners = votes.argmax(axis=1)
    winners[sizes > 1] = random_argmax(votes[sizes > 1])
    return make_factor(winners, levels_of(y))


def _nearest(search: Search, k: int) -> tuple[Array, dict[str, Value]]:
    every_row = np.arange(len(search.queries))
    positions, squares = search.nearest(checked_k(k, search.available), every_row)
    found: dict[str, Value] = {
        "nn.index": Integer.from_array(positions + 1),
        "nn.dist": Double.from_array(np.sqrt(squares)),
    }
    return positions, found


@builtin(f"knn(train, test, cl, k = 1, prob = FALSE, {_ALGORITHM})", ignore=["algorithm"])
def fast_knn(train: Value, test: Value | None, cl: Vector, k: int, prob: bool) -> Value:
    """Classify each row of `test` by the vote of its `k` nearest rows in `train`.

    `cl` holds the classes of `train`. The attributes `nn.index` and `nn.dist` say which rows the
    neighbours are, and how far. A tied vote goes to the first level.

    Example:
        guess <- FNN::knn(iris[-1, 1:4], iris[1, 1:4], cl = iris$Species[-1], k = 3)
        attr(guess, "nn.index")
    """
    search = _search(train, test)
    y = as_factor(_outcomes(cl, search))
    positions, found = _nearest(search, k)
    votes = np.zeros((len(positions), len(levels_of(y))))
    np.add.at(votes, (np.arange(len(positions))[:, None], codes_of(y)[positions]), 1)
    classes = as_factor(unfactor(make_factor(votes.argmax(axis=1), levels_of(y))))
    shares = {"prob": Double(votes.max(axis=1) / positions.shape[1])} if prob else {}
    return classes.with_attrs({**classes.attrs, **shares, **found})


@builtin(f"knn.cv(train, cl, k = 1, prob = FALSE, {_ALGORITHM})", ignore=["algorithm"])
def fast_knn_cv(train: Value, cl: Vector, k: int, prob: bool) -> Value:
    """Classify each training row by its `k` nearest among the others: leave-one-out validation."""
    return fast_knn(train, None, cl, k, prob)


@builtin(f"get.knn(data, k = 10, {_ALGORITHM})", ignore=["algorithm"])
def get_own_neighbours(data: Value, k: int) -> List:
    """Which other rows of `data` are nearest to each row, and how far."""
    return get_neighbours(data, None, k)


@builtin(f"get.knnx(data, query, k = 10, {_ALGORITHM})", ignore=["algorithm"])
def get_neighbours(data: Value, query: Value | None, k: int) -> List:
    """Which rows of `data` are nearest to each row of `query`, and how far."""
    return List.named(_nearest(_search(data, query), k)[1])


@builtin(f"knn.reg(train, test = NULL, y, k = 3, {_ALGORITHM})", ignore=["algorithm"])
def knn_reg(train: Value, test: Value | None, y: Value, k: int, context: Context) -> List:
    """Predict a number as the mean of `y` over the `k` nearest rows in `train`.

    The predictions are in `$pred`. Without `test`, each training row is predicted from the others.

    Example:
        knn.reg(mtcars["wt"], data.frame(wt = c(2, 4)), y = mtcars$mpg, k = 3)$pred
    """
    search = _search(train, test)
    outcome = _outcomes(Double(table_of(y, "'y' must be numeric").data.ravel()), search)
    predicted = outcome.data[_nearest(search, k)[0]].mean(axis=1)
    errors: dict[str, object] = dict.fromkeys(["residuals", "PRESS", "R2Pred"])
    if test is None:
        residuals = outcome.data - predicted
        press = residuals @ residuals
        explained = 1 - press / (outcome.data.var() * len(residuals) or np.nan)
        errors = {"residuals": Double(residuals), "PRESS": press, "R2Pred": explained}
    fit = {"call": context.matched_call(), "k": float(k), "n": len(predicted)}
    result = List.named({**fit, "pred": Double(predicted), **errors})
    return result.with_class("knnRegCV" if test is None else "knnReg")


@builtin("print.knnReg(x, ...)")
def print_knn_reg(x: List) -> Invisible:
    """Show the predictions."""
    write("Prediction:\n")
    call("print", x.get("pred"))
    return Invisible(x)


@builtin("print.knnRegCV(x, ...)")
def print_knn_reg_cv(x: List) -> Invisible:
    """Show the leave-one-out sum of squared errors, and the R-squared that follows from it."""
    press, explained = (format_number(number(x.get(name))) for name in ("PRESS", "R2Pred"))
    write(f"PRESS =  {press} \nR2-Predict =  {explained} \n")
    return Invisible(x)
