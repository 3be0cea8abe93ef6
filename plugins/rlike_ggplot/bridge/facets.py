"""Facets. Each variable becomes a factor whose levels are already the panels' headings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import plotnine

from rlike.plugin.api import (
    NULL,
    Atomic,
    Call,
    Character,
    List,
    RError,
    Symbol,
    Value,
    as_factor,
    as_list,
    call,
    codes_of,
    current,
    free_names,
    label_texts,
    levels_of,
    make_factor,
    make_formula,
    name_of,
    parse_expression,
)
from rlike_ggplot.bridge.arguments import construct, options_of, r_function
from rlike_ggplot.bridge.layers import Layer, naming_na
from rlike_ggplot.mappings import absence_hint, code_of, column_for, title_of
from rlike_ggplot.parts import Part


class Facets:
    def __init__(self, part: Part) -> None:
        self._function, self._settings = part.name, dict(part.arguments)
        self._labeller = self._settings.pop("labeller", NULL)
        first = self._settings.pop("facets", None) or self._settings.pop("rows", NULL)
        rows, columns = _sides(first)
        columns += [each for side in _sides(self._settings.pop("cols", NULL)) for each in side]
        self._formulas = {f"facet_{n}": formula for n, formula in enumerate([*rows, *columns])}
        self._row_count = len(rows)

    def columns(self, layer: Layer) -> dict[str, Atomic]:
        """A layer whose data lack a variable is repeated in each of its panels."""
        table = dict(as_list(layer.data).items())
        return {
            name: self._headed(column, title_of(formula))
            for name, formula in self._formulas.items()
            if _belongs(formula, layer) and (column := column_for(formula, table, "facets"))
        }

    def plotnine_facet(self, layers: Sequence[Layer]) -> Any:
        for formula in self._formulas.values():
            if not any(_belongs(formula, layer) for layer in layers):
                title = title_of(formula)
                raise RError(
                    f"At least one layer must contain all faceting variables: `{title}`",
                    hint=absence_hint(title, as_list(layers[0].data).names or []),
                )
        names, options = list(self._formulas), options_of(self._settings)
        if not names:
            return plotnine.facet_null()
        if self._function == "facet_wrap":
            return construct(plotnine.facet_wrap, options | {"facets": names}, self._function)
        sides = {"rows": names[: self._row_count], "cols": names[self._row_count :]}
        return construct(plotnine.facet_grid, options | sides, self._function)

    def _headed(self, column: Atomic, title: str) -> Atomic:
        factor = naming_na(column) if column.has_na() else as_factor(column)
        headings = _headings(self._labeller, title, levels_of(factor))
        # A heading that repeats another is told apart by spaces, which do not show.
        distinct = [name + " " * headings[:n].count(name) for n, name in enumerate(headings)]
        return make_factor(codes_of(factor), distinct)


def _belongs(formula: Value, layer: Layer) -> bool:
    code, columns = code_of(formula), as_list(layer.data).names or []
    is_outside = isinstance(code, Call) and code.name in ("$", "[[") and bool(columns)
    return is_outside or any(name in columns for name in free_names(code))


def _sides(given: Value) -> tuple[list[Value], list[Value]]:
    """The variables of the rows and of the columns, from a formula, `vars()` or names."""
    scope = given.attr(".Environment") or current().globals
    if isinstance(given, Character) and "~" in (name_of(given) or ""):
        given = parse_expression(given.data[0])
    if isinstance(given, Character):
        return [make_formula(None, Symbol(name), scope) for name in given.tolist()], []
    if not isinstance(given, Call):
        return (given.tolist() if isinstance(given, List) else []), []
    rows, columns = [Symbol("."), *given.args][-2:]
    return _terms(rows, scope), _terms(columns, scope)


def _terms(side: Value, scope: Value) -> list[Value]:
    if isinstance(side, Call) and side.name in ("+", "*"):
        return [term for argument in side.args for term in _terms(argument, scope)]
    return [] if name_of(side) == "." else [make_formula(None, side, scope)]


def _headings(labeller: Value, title: str, levels: list[str]) -> list[str]:
    if labeller.inherits("ggpart"):
        part = Part.of(labeller)
        if part.name == "label_both":
            return [f"{title}: {level}" for level in levels]
        return _headings(part.arguments.get(title, NULL), title, levels)
    if isinstance(labeller, Character) and labeller.names:
        renamed = dict(zip(labeller.names, label_texts(labeller), strict=True))
        return [renamed.get(level, level) for level in levels]
    if (name := name_of(labeller)) in ("label_both", "label_value"):
        return _headings(Part(str(name), {}).to_r(), title, levels)
    if labeller is NULL:
        return levels
    return label_texts(call(r_function(labeller), Character(levels)))
