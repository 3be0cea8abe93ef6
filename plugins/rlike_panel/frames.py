"""Panel data in R: the index of individuals and periods, `pdata.frame`, and the Grunfeld data."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from rlike.plugin.api import (
    Array,
    Character,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_factor,
    as_integer,
    as_list,
    builtin,
    call,
    closest,
    constant,
    is_frame,
    make_factor,
    make_frame,
    number,
    row_count,
    stable_order,
    take_rows,
    unfactor,
    warn,
    write_lines,
)
from rlike_panel.panels import Grouping, Panel

DUPLICATES = "duplicate couples (id-time)"


@constant("Grunfeld")
def grunfeld() -> List:
    """Investment, market value and capital stock of 10 US firms, from 1935 to 1954.

    Source: Grunfeld, The Determinants of Corporate Investment (1958), by way of Baltagi,
    Econometric Analysis of Panel Data (2001).
    """
    header, *rows = Path(__file__).with_name("Grunfeld.csv").read_text("utf-8").splitlines()
    columns = zip(header.split(","), np.loadtxt(rows, delimiter=",").T.copy(), strict=True)
    return make_frame({n: Integer(x) if n in ("firm", "year") else Double(x) for n, x in columns})


def index_of(data: Value, index: Vector | None = None) -> List:
    """A factor for the individual and one for the period, row for row with the data."""
    if not is_frame(data):
        raise RError("argument 'data' must be a data frame", hint="Its name takes no quotes.")
    table, kept = as_list(data), data.attr("index")
    if index is None and isinstance(kept, List):
        # The columns follow the rows through subsetting, which the attribute does not.
        if all(table.get(name) for name in kept.names or []):
            index = kept.names_vector
        elif row_count(kept) == row_count(table):
            return kept
        else:
            raise RError("the index no longer fits the rows", hint="Keep the index's columns.")
    if index is not None and not isinstance(index, Character):
        return _balanced_index(row_count(table), number(index))
    names = (table.names or [])[:2] if index is None else index.tolist()
    if len(names) not in (1, 2):
        raise Unsupported("'index' must name the individual, or the individual and the period")
    factors = {
        n: _factor(table, n, role) for n, role in zip(names, ("individual", "time"), strict=False)
    }
    if len(factors) == 1:
        factors["time"] = _running_count(factors[names[0]])
    return _as_index(factors)


def _as_index(factors: dict[str, Integer]) -> List:
    return make_frame(factors).with_class("pindex", "data.frame")


def _factor(table: List, name: str, role: str) -> Integer:
    column = table.get(name)
    if not isinstance(column, Vector):
        near = closest(name, table.names or [])
        hint = f"The data have a column named '{near}'." if near else None
        raise RError(f"variable '{name}' does not exist ({role} index)", hint=hint)
    if column.has_na():
        hint = f"{name} is missing in row {column.is_na().argmax() + 1}. Drop such rows first."
        raise RError("NA in the index of the panel", hint=hint)
    factor = as_factor(plain_series(column))
    return factor.with_attrs(factor.keeping("levels", "class"))


def _balanced_index(size: int, count: float) -> List:
    if not 1 <= count <= size or size % int(count):
        raise RError("unbalanced panel, cannot use numeric 'index'")
    individual, time = np.divmod(np.arange(size), size // int(count))
    return _as_index(
        {"id": as_factor(Integer(individual + 1)), "time": as_factor(Integer(time + 1))}
    )


def _running_count(individual: Integer) -> Integer:
    order = stable_order(individual.data)
    ranked = individual.data[order]
    counts = np.empty(len(order), np.int64)
    counts[order] = np.arange(len(order)) - np.searchsorted(ranked, ranked)
    return make_factor(counts, [str(i + 1) for i in range(counts.max(initial=0) + 1)])


def panel_order(index: List) -> tuple[Array | None, int | None]:
    """The order by individual and period, unless the rows have it, and any row that is a repeat."""
    individual, time = index.tolist()
    keys = individual.data * (len(time.attrs["levels"]) + 1) + time.data
    if (keys[1:] > keys[:-1]).all():
        return None, None
    order = np.argsort(keys, kind="stable")
    repeats = order[1:][np.diff(keys[order]) == 0]
    return order, int(repeats[0]) if len(repeats) else None


def as_series(column: Vector, index: List) -> Vector:
    own = column.classes or ["numeric" if isinstance(column, Double) else column.type_name]
    classes = [name for name in own if name != "pseries"]
    return column.with_attr("index", index).with_class("pseries", *classes)


def plain_series(column: Vector) -> Vector:
    if not column.inherits("pseries"):
        return column
    implicit = ("pseries", "numeric", "integer", "logical", "character")
    return column.without("index").with_class(*(c for c in column.classes if c not in implicit))


@builtin(
    "pdata.frame(x, index = NULL, drop.index = FALSE, row.names = TRUE, stringsAsFactors = FALSE,"
    " replace.non.finite = FALSE, drop.NA.series = FALSE, drop.const.series = FALSE,"
    " drop.unused.levels = FALSE)"
)
def pdata_frame(x: Value, index: Vector | None, drop_index: bool, row_names: bool) -> List:
    """Mark a table as a panel, sorted by individual and period.

    `index` names those two columns, which by default are the first two.

    Example:
        panel <- pdata.frame(Grunfeld, index = c("firm", "year"))
        pdim(panel)
        head(lag(panel$inv))
    """
    keys = index_of(x, index)
    order, repeat = panel_order(keys)
    if repeat is not None:
        warn(f"{DUPLICATES} in resulting pdata.frame")
    columns = dict(as_list(x).items()) | dict(keys.items())
    table = make_frame({n: c for n, c in columns.items() if not (drop_index and keys.get(n))})
    if order is not None:
        table, keys = take_rows(table, order), take_rows(keys, order)
    if row_names and repeat is None:
        table = table.with_attr("row.names", call("paste", *keys.tolist(), sep="-"))
    return table.with_attr("index", keys).with_class("pdata.frame", "data.frame")


@builtin("as.data.frame.pdata.frame(x, ...)")
def as_data_frame(x: List) -> List:
    """A panel as a plain table."""
    return make_frame(x.items())


@builtin("index(x, which = NULL, ...)", generic=True)
def index(x: Value, which: Vector | None) -> Value:
    """The individual and the period of each row of a panel, a series or a model."""
    if x.inherits("plm"):
        keys = as_list(x).field("index", List)
    else:
        keys = as_list(x.attrs["index"]) if x.inherits("pseries") else index_of(x)
    if which is None or len(which) != 1:
        return keys
    roles = dict(zip(("id", "time"), keys.tolist(), strict=True)) | dict(keys.items())
    roles |= {"1": keys.item(0), "2": keys.item(1), "individual": keys.item(0)}
    if (name := as_character(unfactor(which)).data[0]) not in roles:
        raise RError(f"variable {name} is not an index")
    found: Value = roles[name]
    return found


def _panel(x: Value, names: Vector | None) -> Panel:
    return Panel.of(as_list(index(x, None)) if names is None else index_of(x, names))


@builtin("pdim(x, index = NULL, ...)")
def pdim(x: Value, index: Vector | None) -> List:
    """How many individuals, periods and rows a panel has, and whether it is balanced."""
    return dimensions(_panel(x, index))


def dimensions(panel: Panel) -> List:
    def sizes(grouping: Grouping) -> Integer:
        return Integer(grouping.sizes).with_names(grouping.labels)

    individual, time = panel
    parts = {
        "nT": List.named({"n": individual.size, "T": time.size, "N": panel.size}),
        "Tint": List.named({"Ti": sizes(individual), "nt": sizes(time)}),
        "balanced": panel.is_balanced,
        "panel.names": List.named({"id.names": individual.labels, "time.names": time.labels}),
    }
    return List.named(parts).with_class("pdim")


@builtin("is.pbalanced(x, index = NULL, ...)")
def is_pbalanced(x: Value, index: Vector | None) -> bool:
    """Whether every individual is observed in every period."""
    return _panel(x, index).is_balanced


def dimension_line(shape: List) -> str:
    sizes = as_integer(shape.field("Tint", List).item(0)).data
    low, high = (sizes.min(), sizes.max()) if len(sizes) else (0, 0)
    kind, periods = (
        ("Balanced", low) if number(shape.get("balanced")) else ("Unbalanced", f"{low}-{high}")
    )
    return f"{kind} Panel: n = {len(sizes)}, T = {periods}, N = {sizes.sum()}"


@builtin("print.pdim(x, ...)")
def print_pdim(x: List) -> Invisible:
    """Show a panel's shape in one line."""
    write_lines([dimension_line(x)])
    return Invisible(x)
