"""caret's `preProcess`: transformations learnt from the training rows, to apply to any others."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Integer,
    Invisible,
    List,
    Logical,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    format_number,
    incomplete_rows,
    is_factor,
    is_frame,
    level_counts,
    make_frame,
    missing_column,
    number,
    numbers_of,
    row_count,
    row_names,
    warn,
    write_lines,
)

R_PACKAGE = "caret"

STEPS = {
    "center": "centered",
    "ignore": "ignored",
    "medianImpute": "median imputation",
    "pca": "principal component signal extraction",
    "range": "re-scaling to [{}, {}]",
    "remove": "removed",
    "scale": "scaled",
}
_FILTERS = ("zv", "nzv")


def _columns(x: Value) -> List:
    if not is_frame(x) and not (isinstance(x, Vector) and x.dim and x.axis_labels(1)):
        raise RError(
            "Matrices or data frames are required for preprocessing",
            hint='Give a table with named columns. For one column, write d["x"].',
        )
    return as_list(call("as.data.frame", x))


def _is_measure(column: Vector) -> bool:
    is_one_column = len(column) == row_count(column)
    return isinstance(column, Double | Integer) and not is_factor(column) and is_one_column


def _check_methods(methods: list[str]) -> None:
    for method in methods:
        if method not in (*STEPS, *_FILTERS) or method in ("ignore", "remove"):
            raise Unsupported(
                f'rlike has no pre-processing method "{method}".',
                hint="It has center, scale, range, pca, medianImpute, zv and nzv.",
            )
    if "range" in methods and {"center", "scale"} & set(methods):
        raise RError(
            "Centering, scaling and/or Box-Cox transformations are inconsistent with scaling to a"
            " range"
        )


def _variety(column: Vector) -> tuple[float, float, bool]:
    """The lead of the commonest value, the percent that are distinct, and whether all agree."""
    counts = np.sort(level_counts(as_factor(column)))
    counts = counts[counts > 0]
    lead = counts[-1] / counts[-2] if len(counts) > 1 else 0
    return lead, 100 * len(counts) / max(len(column), 1), len(counts) < 2


@builtin("nearZeroVar(x, freqCut = 95/5, uniqueCut = 10, saveMetrics = FALSE, names = FALSE)")
def near_zero_var(
    x: Value, freq_cut: float, unique_cut: float, save_metrics: bool, names: bool
) -> Vector:
    """The columns that are constant, or have few values of which one is far the commonest.

    Example:
        nearZeroVar(ToyotaCorolla, names = TRUE)
    """
    table = as_list(call("as.data.frame", x))
    lead, distinct, constant = np.array([_variety(c) for c in table.tolist()]).reshape(-1, 3).T
    flagged = (lead > freq_cut) & (distinct <= unique_cut) | (constant > 0)
    labels = table.names_vector or Character([])
    if save_metrics:
        metrics = {"freqRatio": Double(lead), "percentUnique": Double(distinct)}
        flags = {"zeroVar": Logical(constant), "nzv": Logical(flagged)}
        return make_frame({**metrics, **flags}, labels)
    return Character(labels.data[flagged]) if names else Integer(np.flatnonzero(flagged) + 1)


@builtin(
    'preProcess(x, method = c("center", "scale"), thresh = 0.95, pcaComp = NULL, na.remove = TRUE,'
    " verbose = FALSE, freqCut = 95/5, uniqueCut = 10, rangeBounds = c(0, 1), ...)",
    ignore=["verbose"],
)
def pre_process(
    x: Value,
    method: list[str],
    thresh: float,
    pca_comp: int | None,
    freq_cut: float,
    unique_cut: float,
    range_bounds: list[float],
) -> List:
    """Learn how to rescale the numeric columns of `x`. `predict` then applies it to any rows.

    `method` is any of "center", "scale", "range" (0 to 1), "pca", "medianImpute", and "zv" or
    "nzv" to drop constant columns. Learn from the training rows only.

    Example:
        scaling <- preProcess(iris[1:100, ], method = c("center", "scale"))
        head(predict(scaling, iris[101:150, ]))
    """
    _check_methods(method)
    if len(range_bounds) != 2 or not range_bounds[0] < range_bounds[1]:
        raise RError("'rangeBounds' interval is incorrect")
    table = _columns(x)
    numeric = {name: c for name, c in table.items() if isinstance(c, Vector) and _is_measure(c)}
    ignored = [name for name in table.names or [] if name not in numeric]
    removed = []
    if set(_FILTERS) & set(method):
        limit = freq_cut if "nzv" in method else np.inf
        removed = near_zero_var(make_frame(numeric), limit, unique_cut, False, True).tolist()
    known = {n: as_double(c).data[~c.is_na()] for n, c in numeric.items() if n not in removed}
    if empty := [name for name, values in known.items() if len(values) == 0]:
        raise RError(f"'{empty[0]}' has no values to learn from")
    steps = [step for step in method if step not in _FILTERS]
    plan = {step: list(known) for step in steps} | {"ignore": ignored}
    plan |= {step: list(known) for step in ("center", "scale") if "pca" in steps}
    plan |= {"remove": removed} if removed else {}
    learnt = _statistics(known, plan)
    components = {
        "dim": Integer([int((~incomplete_rows(table)).sum()), len(table)]),
        **learnt,
        "rotation": None,
        "method": List.named({step: Character(names) for step, names in plan.items()}),
        "thresh": thresh,
        "pcaComp": pca_comp,
        "numComp": None,
        "rangeBounds": Double(range_bounds),
    }
    result = List.named(components).with_class("preProcess")
    return _with_components(result, table, thresh, pca_comp) if "pca" in steps else result


def _statistics(known: dict[str, Array], plan: dict[str, list[str]]) -> dict[str, Value]:
    learnt: dict[str, Value] = dict.fromkeys(["mean", "std", "ranges", "median"], NULL)
    constant = [name for name, x in known.items() if np.ptp(x) == 0]
    # R's own mean and sd, since their last bit decides which neighbours tie in knn.
    if "center" in plan:
        means = {name: number(call("mean", Double(x))) for name, x in known.items()}
        learnt["mean"] = Double.named(means)
    if "scale" in plan:
        if constant:
            warn(f"These variables have zero variances: {', '.join(constant)}")
        spreads = {
            n: 1.0 if n in constant else number(call("sd", Double(x))) for n, x in known.items()
        }
        learnt["std"] = Double.named(spreads)
    if "range" in plan:
        if constant:
            warn(f"No variation for for: {', '.join(constant)}")
        plan["range"] = [name for name in known if name not in constant]
        limits = [(known[name].min(), known[name].max()) for name in plan["range"]]
        learnt["ranges"] = Double.from_array(np.reshape(limits, (-1, 2)).T, None, plan["range"])
    if "medianImpute" in plan:
        learnt["median"] = Double.named({name: np.median(x) for name, x in known.items()})
    return learnt


def _with_components(plan: List, table: List, thresh: float, count: int | None) -> List:
    scaled = make_frame(_rescaled(plan, table, _named(plan, "pca")))
    analysis = as_list(call("prcomp", call("na.omit", scaled), **{"scale.": True}))
    variances = analysis.field("sdev", Double).data ** 2
    rotation = analysis.field("rotation", Double)
    needed = max(2, int(np.argmax(variances.cumsum() / variances.sum() > thresh)) + 1)
    count = min(count or needed, len(variances))
    kept = call("[", rotation, True, Integer(np.arange(1, count + 1)), drop=False)
    return plan.updated({"rotation": kept, "numComp": count})


def _named(plan: List, step: str) -> list[str]:
    return as_character(plan.field("method", List).get(step) or NULL).tolist()


def _rescaled(plan: List, table: List, names: list[str]) -> dict[str, Double]:
    if absent := [name for name in names if table.get(name) is None]:
        raise missing_column(absent[0], table.names or [])
    columns = {n: numbers_of(table.field(n, Vector), f"'{n}' must be numeric") for n in names}
    if wide := [name for name, x in columns.items() if len(x) != row_count(table)]:
        raise RError(f"'{wide[0]}' must be one column")
    for name, median in _figures(plan, "median", columns):
        columns[name] = np.where(np.isnan(columns[name]), median, columns[name])
    for name, mean in _figures(plan, "mean", columns):
        columns[name] = columns[name] - mean
    for name, spread in _figures(plan, "std", columns):
        columns[name] = columns[name] / spread
    bottom, top = plan.field("rangeBounds", Double).data
    for j, name in enumerate(_named(plan, "range")):
        low, high = plan.field("ranges", Double).array[:, j]
        columns[name] = (columns[name] - low) / (high - low) * (top - bottom) + bottom
    return {name: Double(x) for name, x in columns.items()}


def _figures(plan: List, statistic: str, columns: dict[str, Array]) -> list[tuple[str, float]]:
    learnt = as_double(plan.get(statistic) or NULL)
    return [(n, x) for n, x in zip(learnt.names or [], learnt.data, strict=True) if n in columns]


@builtin("predict.preProcess(object, newdata, ...)")
def predict_pre_process(object_: List, newdata: Value) -> Value:
    """Transform the rows of `newdata` with the figures that were learnt from the training rows."""
    table = _columns(newdata)
    steps = [step for step in STEPS if step not in ("ignore", "remove")]
    changed = _rescaled(object_, table, list({n: 0 for s in steps for n in _named(object_, s)}))
    dropped = {*_named(object_, "remove"), *_named(object_, "pca")}
    columns = [(n, changed.get(n, x)) for n, x in table.items() if n not in dropped]
    if names := _named(object_, "pca"):
        rotation = object_.field("rotation", Double).array
        scores = np.column_stack([changed[name].data for name in names]) @ rotation
        columns += [(f"PC{j}", Double(score)) for j, score in enumerate(scores.T, 1)]
    result = make_frame(columns, row_names(table))
    return result.with_class(*newdata.classes) if is_frame(newdata) else call("as.matrix", result)


def step_counts(plan: List) -> dict[str, int]:
    """Each step's wording, with the number of columns that it touches."""
    bounds = list(map(format_number, plan.field("rangeBounds", Double).data))
    return {STEPS[s].format(*bounds): len(names) for s, names in plan.field("method", List).items()}


@builtin("print.preProcess(x, ...)")
def print_pre_process(x: List) -> Invisible:
    """Show what is done to how many columns."""
    rows, columns = x.field("dim", Integer).tolist()
    steps = [f"  - {step} ({count})" for step, count in sorted(step_counts(x).items())]
    write_lines([f"Created from {rows} samples and {columns} variables", "", "Pre-processing:"])
    write_lines([*steps, ""])
    if _named(x, "pca"):
        count, share = number(x.get("numComp")), format_number(100 * number(x.get("thresh")))
        noun = f"{count:.0f} component{'s' * (count > 1)}"
        if row_count(x.get("pcaComp") or NULL):
            write_lines([f"PCA used {noun} as specified"])
        else:
            write_lines([f"PCA needed {noun} to capture {share} percent of the variance"])
    return Invisible(x)
