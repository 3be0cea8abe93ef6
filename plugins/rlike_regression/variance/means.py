"""The means or effects of each term of an analysis of variance, which `model.tables` shows."""

from __future__ import annotations

from itertools import product
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Array,
    Double,
    Invisible,
    List,
    RError,
    Value,
    as_character,
    as_double,
    as_factor,
    as_list,
    builtin,
    call,
    cell_codes,
    generic,
    levels_of,
    warn,
    write,
)
from rlike_regression.model import Regression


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


def factor_terms(model: Regression, which: list[str] | None) -> list[int]:
    terms, factors = model.encoding.terms, model.encoding.xlevels
    numeric = [name for name in model.frame.predictors if name not in factors]
    names, labels = terms.names, terms.labels
    usable = [i for i, term in enumerate(terms.terms) if all(names[v] in factors for v in term)]
    for name in numeric:
        warn(f"non-factors ignored: {name}")
    if not usable:
        hint = f"Write factor({numeric[0]}), so that its values are groups." if numeric else None
        raise RError("no factors in the fitted model", hint=hint)
    if which is None:
        if len(usable) < len(labels):
            warn("'which' specified some non-factors which will be dropped")
        return usable
    chosen = [labels.index(label) for label in which if label in labels]
    if not set(chosen) & set(usable):
        hint = f"The factors are {', '.join(labels[i] for i in usable)}."
        raise RError("'which' specified no factors", hint=hint)
    return [position for position in chosen if position in usable]


def cells_of(model: Regression, position: int) -> tuple[Array, list[str]]:
    """Each row's combination of the levels of a term's factors, and the combinations' names."""
    terms = model.encoding.terms
    factors = [as_factor(model.frame.columns[terms.names[v]]) for v in terms.terms[position]]
    levels = [levels_of(factor) for factor in factors]
    names = [":".join(reversed(cell)) for cell in product(*reversed(levels))]
    return cell_codes(factors), names


def cell_means(
    model: Regression, position: int, with_margins: bool = True
) -> tuple[list[str], Array, Array]:
    """The names, means and sizes of a term's cells. The means allow for the terms before it."""
    terms, solution = model.encoding.terms, model.solution
    owners = np.array(model.design.assign)[solution.kept]
    own = set(terms.terms[position])
    parts = [number for number, term in enumerate(terms.terms, start=1) if own.issuperset(term)]
    parts = parts if with_margins else [position + 1]
    effects = model.whitened(model.design.x) @ (solution.effects * np.isin(owners, parts))
    codes, names = cells_of(model, position)
    sizes = np.bincount(codes, minlength=len(names))
    means = np.bincount(codes, effects, len(names)) / sizes.clip(1)
    return names, np.where(sizes, means, NA_REAL), sizes
