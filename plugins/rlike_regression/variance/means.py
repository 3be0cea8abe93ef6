"""`model.tables`: the means or effects of each term of an analysis of variance."""

from __future__ import annotations

from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Double,
    Invisible,
    List,
    Value,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    generic,
    levels_of,
    write,
)
from rlike_regression.model import Regression
from rlike_regression.variance.aov import cell_means, factor_terms


@generic("model.tables(x, ...)")
def model_tables() -> None:
    """Each factor's effects in an `aov`, or with type = "means" its means."""


@builtin('model.tables.aov(x, type = "effects", se = FALSE, cterms, ...)')
def aov_tables(x: List, type_: Literal["effects", "means"], cterms: list[str] | None) -> List:
    """Each factor's effects in an `aov`, or with type = "means" its means.

    Example:
        model.tables(aov(weight ~ group, PlantGrowth), "means")
    """
    model = Regression(x)
    grand = as_double(call("mean", call("fitted", x), na_rm=True))
    tables: dict[str, Value] = {"Grand mean": grand} if type_ == "means" else {}
    sizes: dict[str, Value] = {}
    for position in factor_terms(model, cterms):
        label = model.encoding.terms.labels[position]
        _, means, counts = cell_means(model, position, with_margins=type_ == "means")
        tables[label] = _shaped(model, position, means + grand.data[0] * (type_ == "means"))
        balanced = len(set(counts)) == 1
        sizes[label] = Double(counts[:1]) if balanced else _shaped(model, position, counts)
    balanced = all(len(size) == 1 for size in sizes.values())
    replication = call("unlist", List.named(sizes)) if balanced else List.named(sizes)
    result = List.named({"tables": List.named(tables), "n": replication})
    return result.with_attr("type", call("c", type_)).with_class("tables_aov", "list.of")


def _shaped(model: Regression, position: int, cells: Array) -> Double:
    terms = model.encoding.terms
    names = [terms.names[variable] for variable in terms.terms[position]]
    levels = [levels_of(as_factor(model.frame.columns[name])) for name in names]
    table = Double.from_array(cells.reshape(list(map(len, levels)), order="F"))
    return table.with_dimnames(*levels, axes=names)


@builtin("print.tables_aov(x, digits = 4L, ...)")
def print_tables(x: List, digits: int) -> Invisible:
    """Show the means or effects, with the group sizes where these differ."""
    write(f"Tables of {as_character(x.attr('type') or NULL).data[0]}\n")
    sizes = as_list(x.field("n", Value))
    for label, table in x.field("tables", List).items():
        if label == "Grand mean":
            write("Grand mean\n")
            call("print", as_double(table).with_names([""]))
            continue
        write(f"\n {label} \n")
        _print_table(as_double(table), sizes.field(label, Double), digits)
    return Invisible(x)


def _print_table(table: Double, sizes: Double, digits: int) -> None:
    rounded = as_double(call("zapsmall", table, digits if len(sizes) == 1 else 7))
    if len(sizes) == 1:
        call("print", call("format", rounded), quote=False)
    elif len(table.dim or ()) == 1:
        both = Double.from_array(np.vstack([rounded.data, sizes.data]), ["", "rep"], table.names)
        call("print", both, digits=digits)
    else:
        call("print", rounded, digits=digits)
        write("rep\n")
        call("print", sizes)
