"""`daisy`, and the dissimilarities that the cluster package's methods start from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Dots,
    Double,
    Invisible,
    List,
    Logical,
    RError,
    Table,
    Value,
    Vector,
    as_character,
    as_double,
    box,
    builtin,
    call,
    dist_size,
    is_factor,
    is_frame,
    listed,
    print_under,
    require_room,
    row_count,
    row_distances,
    square_form,
    table_of,
    warn,
    write,
)
from rlike_clusters.hclust import labels_of
from rlike_clusters.inputs import (
    as_matrix,
    column_names,
    columns_of_triangle,
    full_name,
    rows_of,
    with_factor_codes,
)

R_PACKAGE = "cluster"

_TYPE_CODES = {
    "asymm": "A",
    "symm": "S",
    "factor": "N",
    "ordered": "O",
    "logratio": "I",
    "ordratio": "T",
    "numeric": "I",
    "integer": "I",
}
_NO_OVERLAP = "Some rows have no finite column in common. Drop them first with na.omit()."


class Dissimilarities(NamedTuple):
    value: Double
    data: Double | None
    """The rows, if those were given rather than distances."""

    @classmethod
    def of(cls, x: Value, diss: bool, metric: str, stand: bool) -> Dissimilarities:
        if diss:
            given = x if x.inherits("dist") else call("as.dist", x)
            if not np.isfinite(as_double(given).data).all():
                raise RError("NA-values in the dissimilarity matrix not allowed.", hint=_NO_OVERLAP)
            name = as_character(given.attr("Metric") or box("unspecified")).data[0]
            boxed = _boxed(as_double(given).data, dist_size(given), labels_of(given), name)
            return cls(boxed.with_attr("Types", given.attr("Types")), None)
        table = rows_of(with_factor_codes(x), "x is not a numeric dataframe or matrix.")
        data = _standardised(table) if stand else as_matrix(table)
        metric = full_name(metric, ("euclidean", "manhattan"), f"invalid metric '{metric}'")
        distances = _distances(data.array, metric)
        if not np.isfinite(distances).all():
            problem = "No clustering performed, NA-values in the dissimilarity matrix."
            raise RError(problem, hint=_NO_OVERLAP)
        return cls(_boxed(distances, len(table.data), table.rows, metric), data)

    @property
    def size(self) -> int:
        return dist_size(self.value)

    @property
    def is_small(self) -> bool:
        """Whether a result keeps them unasked."""
        return self.size < 100

    @property
    def labels(self) -> Character | None:
        return labels_of(self.value)

    def square(self) -> Array:
        require_room(self.size, copies=5)
        return square_form(self.value).T


def _boxed(distances: Array, size: int, labels: Character | None, metric: str) -> Double:
    attrs = {"class": Character(["dissimilarity", "dist"]), "Size": box(size)}
    return Double(distances, attrs).with_attr("Metric", box(metric)).with_attr("Labels", labels)


def _distances(data: Array, metric: str) -> Array:
    require_room(len(data))
    return row_distances(data, metric)


def _standardised(table: Table) -> Double:
    """The cluster package divides by the mean absolute deviation, not the standard deviation."""
    centred = table.data - np.nanmean(table.data, axis=0)
    spread = np.nanmean(np.abs(centred), axis=0)
    return as_matrix(table._replace(data=centred / np.where(spread == 0, 1, spread)))


@builtin(
    'daisy(x, metric = c("euclidean", "manhattan", "gower"), stand = FALSE, type = list(),'
    " weights = NULL, warnBin = warnType, warnAsym = warnType, warnConst = warnType,"
    " warnType = TRUE)",
    ignore=["warnConst"],
)
def daisy(
    x: Value,
    metric: Literal["euclidean", "manhattan", "gower"],
    stand: bool,
    type_: List,
    weights: Double | None,
    warn_bin: bool,
    warn_asym: bool,
) -> Value:
    """Dissimilarities between rows whose columns may be numbers, factors or both.

    metric: "gower" averages a score from 0 to 1 for each column: the gap as a share of the range
    for numbers, and 0 or 1 for a factor. It is used whenever a column is not numeric.

    Example:
        daisy(iris[c(1, 2, 51, 101), ], metric = "gower")
    """
    if not (is_frame(x) or x.attr("dim")) or not len(x) or not row_count(x):
        raise RError("x is not a dataframe or a numeric matrix.")
    columns = x.tolist() if isinstance(x, List) else []
    _refuse_text(x)
    table = table_of(call("data.matrix", x), "x is not a dataframe or a numeric matrix.")
    data = table.data.copy()
    types = [_type_of(column) for column in columns] or ["I"] * data.shape[1]
    declared = _apply_types(type_, column_names(table), data, types)
    logical = [i for i, code in enumerate(types) if code == "A" and i not in declared]
    if logical and warn_asym:
        plural = "s" * (len(logical) > 1)
        warn(f"setting 'logical' variable{plural} {_numbered(logical)} to type 'asymm'")
    if metric != "gower" and set(types) <= {"I"}:
        data = _standardised(table._replace(data=data)).array if stand else data
        return _boxed(_distances(data, metric), len(data), table.rows, metric)
    binary = [i for i, code in enumerate(types) if code == "I" and _is_binary(data[:, i])]
    if binary and warn_bin and len(data) > 9:
        warn(f"binary variable(s) {_numbered(binary)} treated as interval scaled")
    shares = np.ones(1) if weights is None else weights.data
    if len(shares) not in (1, len(types)):
        raise RError("'weights' must be of length p (or 1)")
    found = _gower(data, np.array(types), np.broadcast_to(shares, len(types)))
    return _boxed(found, len(data), table.rows, "mixed").with_attr("Types", Character(types))


def _numbered(columns: Iterable[int]) -> str:
    return ", ".join(str(column + 1) for column in columns)


def _refuse_text(x: Value) -> None:
    columns = enumerate(x.items() if isinstance(x, List) else [])
    text = {i: f"'{name}'" for i, (name, column) in columns if isinstance(column, Character)}
    if text:
        raise RError(
            f"invalid type character for column numbers {_numbered(text)}",
            hint=f"Turn {listed(text.values())} into categories with factor(), or leave it out.",
        )


def _type_of(column: Value) -> str:
    if is_factor(column):
        return "O" if column.inherits("ordered") else "N"
    return "A" if isinstance(column, Logical) else "I"


def _is_binary(column: Array) -> bool:
    return len(np.unique(column[~np.isnan(column)])) == 2


def _apply_types(declared: List, names: list[str], data: Array, types: list[str]) -> set[int]:
    """Change `data` and `types` as `type = list(...)` asks, and give the columns that it names."""
    touched = set()
    for kind, which in declared.items():
        if kind not in _TYPE_CODES:
            raise RError("invalid 'type'; must be named list", hint=f"Use {listed(_TYPE_CODES)}.")
        known = names if isinstance(which, Character) else range(1, len(names) + 1)
        for item in which.tolist() if isinstance(which, Vector) else []:
            if item not in known:
                raise RError(f"type${kind} has invalid column names", hint=f"There is no {item}.")
            column = list(known).index(item)
            touched.add(column)
            types[column] = _TYPE_CODES[kind]
            _recode(data[:, column], kind)
    return touched


def _recode(values: Array, kind: str) -> None:
    present = ~np.isnan(values)
    if kind == "logratio":
        values[:] = np.log10(values)
    elif kind in ("ordratio", "ordered"):
        values[present] = np.unique(values[present], return_inverse=True)[1]
    elif kind in ("asymm", "symm") and len(np.unique(values[present])) > 2:
        raise RError("at least one binary variable has more than 2 levels.")


def _gower(data: Array, types: Array, weights: Array) -> Array:
    """Gower (1971). A column does not count for a pair if it is missing, or is asymmetric and 0."""
    require_room(len(data))
    low, high = np.fmin.reduce(data), np.fmax.reduce(data)
    scaled = np.ascontiguousarray(((data - low) / np.where(high > low, high - low, 1)).T)
    is_category, is_asymmetric = types == "N", types == "A"
    scaled[is_asymmetric] = np.where(high > low, scaled.T, np.sign(data)).T[is_asymmetric]
    distances = np.empty(len(data) * (len(data) - 1) // 2)
    for row, later in columns_of_triangle(distances, len(data)):
        one, others = scaled[:, row, None], scaled[:, row + 1 :]
        gaps = np.abs(others - one)
        gaps[is_category] = np.ceil(gaps[is_category])
        counted = ~np.isnan(gaps)
        counted[is_asymmetric] &= others[is_asymmetric] + one[is_asymmetric] > 0
        shares = weights[:, None] * counted
        total = shares.sum(axis=0)
        found = (shares * np.where(counted, gaps, 0)).sum(axis=0) / total
        later[:] = np.where(total > 0, found, NA_REAL)
    return distances


def _describe(metric: Value | None, types: Value | None, size: Value | None) -> None:
    if metric is not None:
        kinds = f";  Types = {', '.join(as_character(types).tolist())}" if types else ""
        write(" ".join(filter(None, ["Metric : ", as_character(metric).data[0], kinds, "\n"])))
    write(f"Number of objects : {as_character(size or NULL).data[0]}\n")


@builtin("print.dissimilarity(x, ...)")
def print_dissimilarity(x: Value, dots: Dots) -> Invisible:
    """Show dissimilarities as a triangle."""
    print_under("Dissimilarities :\n", x.with_class("dist"), dots)
    write("\n")
    _describe(x.attr("Metric"), x.attr("Types"), x.attr("Size"))
    return Invisible(x)


@builtin('summary.dissimilarity(object, digits = max(3, getOption("digits") - 2), ...)')
def summarise(object_: Double, digits: int) -> Value:
    """The quartiles of some dissimilarities."""
    dist_size(object_)  # refuses plain numbers
    quartiles = call("summary", object_.bare(), digits=digits)
    facts = object_.keeping("Labels", "Size", "Metric", "Types")
    fields = {"summ": quartiles, "n": len(object_), **facts}
    return List.named(fields).with_class("summary.dissimilarity")


@builtin("print.summary.dissimilarity(x, ...)")
def print_summary(x: List, dots: Dots) -> Invisible:
    """Show the quartiles of some dissimilarities."""
    count = as_character(x.field("n", Vector)).data[0]
    print_under(f"{count} dissimilarities, summarized :\n", x.get("summ"), dots)
    _describe(x.get("Metric"), x.get("Types"), x.get("Size"))
    return Invisible(x)


def show_kept_dissimilarities(model: List, dots: Dots) -> None:
    kept = model.get("diss") or NULL
    if kept is not NULL:
        print_under("\n", call("summary", kept), dots)
