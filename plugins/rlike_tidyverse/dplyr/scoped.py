"""The older verbs for many columns at once, which end in `_all`, `_at` and `_if`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Call,
    Context,
    Dots,
    Environment,
    LazyDots,
    List,
    Logical,
    Promise,
    Symbol,
    Value,
    builtin,
    evaluate,
    name_of,
    rewrite,
)
from rlike_tidyverse.dplyr.columns import mutated, new_names, renamed, selected, transmuted
from rlike_tidyverse.dplyr.grouping import grouped
from rlike_tidyverse.dplyr.rows import arranged, passing
from rlike_tidyverse.dplyr.summaries import regrouped, summarised
from rlike_tidyverse.frames import Columns, Frame
from rlike_tidyverse.quoting import (
    Quoted,
    as_mapper,
    formula_environment,
    lambda_of,
    quoted,
    quoted_dots,
)
from rlike_tidyverse.selecting import holds, select


def _as_formula(code: Quoted) -> Value:
    return evaluate(Call("~", [code.expr]), code.env)


@builtin("vars(...)")
def vars_(dots: LazyDots) -> List:
    """Name columns for a verb that ends in _at, or for a plot's facets."""
    codes = quoted_dots(dots)
    names = [code.name or "" for code in codes]
    return List.of(map(_as_formula, codes), names).with_class("quosures", "list")


@builtin("funs(...)")
def funs(dots: LazyDots) -> List:
    """The older way to list functions, in which the dot is the column: funs(mean, sd(.)).

    Example:
        summarise_all(women, funs(mean, sd))
        filter_all(women, all_vars(. > 70))
        filter_all(women, any_vars(. > 150))
    """
    codes = quoted_dots(dots)
    functions = [
        lambda_of(code.expr, code.env) if isinstance(code.expr, Call) else as_mapper(code.value())
        for code in codes
    ]
    names = [code.name or (_head(code.expr) if len(codes) > 1 else "") for code in codes]
    return List.of(functions, names)


def _head(expr: Value) -> str:
    return name_of(expr.function if isinstance(expr, Call) else expr) or ""


def _declare_quantifier(name: str, doc: str) -> None:
    @builtin(f"{name}(expr)", doc=doc)
    def quantifier(expr: Promise) -> Value:
        return _as_formula(quoted(expr)).with_class(name, "formula")


_declare_quantifier("all_vars", "For filter_all and its kin: every column, the dot, must pass.")
_declare_quantifier("any_vars", "For filter_all and its kin: some column, the dot, must pass.")


class _Scoped(NamedTuple):
    """A call to one of the older verbs."""

    frame: Frame
    names: list[str]
    funs: Value | None
    dots: Dots
    env: Environment

    def codes(self) -> list[Quoted]:
        """A call for each function and column, function by function."""
        listed = self.funs.items() if isinstance(self.funs, List) else [("", self.funs or NULL)]
        keeps_names = len(listed) == 1 and not listed[0][0]
        codes = []
        for number, (label, function) in enumerate(listed, start=1):
            label = label or (_head(function.args[-1]) if isinstance(function, Call) else "")
            label = label or f"fn{number}"
            for column in self.names:
                name = label if len(self.names) == 1 else f"{column}_{label}"
                expr = self._applied(function, column)
                codes.append(Quoted(expr, self.env, column if keeps_names else name))
        return codes

    def _applied(self, function: Value, column: str) -> Value:
        if function is NULL:
            return Symbol(column)
        if isinstance(function, Call):  # a formula may use the other columns too
            return _on_column(function, column)
        args = [Symbol(column), *self.dots.values]
        return Call(as_mapper(function), args, [None, *self.dots.names])

    def selection(self) -> dict[str, str]:
        if self.funs is None:
            return dict(zip(self.names, self.names, strict=True))
        return new_names(self.names, _only(self.funs), self.dots)

    def filtered(self) -> Frame:
        test = self.funs or NULL
        tests = (Quoted(self._applied(test, name), self.env) for name in self.names)
        flags = np.array([passing(self.frame, [code]) for code in tests], bool)
        flags = flags.reshape(len(self.names), self.frame.size)
        return self.frame.take(
            np.flatnonzero((np.any if test.inherits("any_vars") else np.all)(flags, 0))
        )


def _only(functions: Value) -> Value:
    """A function, which may come in a list of one."""
    return functions.item(0) if isinstance(functions, List) and len(functions) == 1 else functions


def _on_column(formula: Call, column: str) -> Value:
    def swap(node: Value) -> Value | None:
        if isinstance(node, Call) and node.name == "~":
            return node
        return Symbol(column) if isinstance(node, Symbol) and node.name in (".", ".x") else None

    return rewrite(formula.args[-1], swap)


def _summarise(job: _Scoped) -> Frame:
    return regrouped(job.frame, summarised(job.frame, job.codes()), "drop_last")


_VERBS: dict[str, Callable[[_Scoped], Frame]] = {
    "mutate": lambda job: mutated(job.frame, job.codes())[0],
    "transmute": lambda job: transmuted(job.frame, job.codes()),
    "summarise": _summarise,
    "summarize": _summarise,
    "select": lambda job: selected(job.frame, job.selection()),
    "rename": lambda job: renamed(job.frame, job.selection()),
    "filter": _Scoped.filtered,
    "arrange": lambda job: arranged(job.frame, job.codes()),
    "group_by": lambda job: grouped(job.frame, job.codes()),
}
_SAMPLE_FUNCTIONS = {
    "summarise": "mean",
    "summarize": "mean",
    "select": "toupper",
    "rename": "toupper",
    "filter": "all_vars(. > 70)",
}
_SETTINGS = {
    "arrange": ".by_group = FALSE, .locale = NULL",
    "filter": ".preserve = FALSE",
    "group_by": ".add = FALSE, .drop = TRUE",
}
_SPARING_GROUPS = ("mutate", "transmute", "summarise", "summarize")


def _listed_columns(columns: Columns, wanted: Value, env: Environment) -> list[str]:
    if not isinstance(wanted, List):
        return list(select(columns, [Quoted(wanted, env)]))
    formulas = [item for item in wanted.tolist() if isinstance(item, Call)]
    return list(select(columns, [Quoted(f.args[-1], formula_environment(f)) for f in formulas]))


def _passing_columns(columns: Columns, test: Value, env: Environment) -> list[str]:
    if isinstance(test, Logical):
        return [name for name, flag in zip(columns, test.is_true(), strict=False) if flag]
    predicate = as_mapper(_only(test))
    return [name for name, column in columns.items() if holds(predicate, column)]


def _declare_scoped(
    verb: str,
    suffix: str,
    formal: str | None,
    choose: Callable[[Columns, Value, Environment], Sequence[str]],
) -> None:
    action = ".vars_predicate" if verb == "filter" else ".funs"
    formals = ", ".join(
        filter(None, [".tbl", formal, f"{action} = NULL", "...", _SETTINGS.get(verb)])
    )
    choice = {"all": "", "at": "vars(height), ", "if": "is.numeric, "}[suffix]
    doc = f"""The older way to {verb} many columns at once. Newer code uses across or where.

    Example:
        {verb}_{suffix}(women, {choice}{_SAMPLE_FUNCTIONS.get(verb, "round")})
    """

    @builtin(f"{verb}_{suffix}({formals})", ignore=[action, formal or action], doc=doc)
    def scoped(tbl: Value, dots: Dots, context: Context) -> List:
        frame = Frame.of(tbl, f"{verb}_{suffix}")
        offered = frame.pick(frame.ungrouped_names if verb in _SPARING_GROUPS else frame.names)
        names = choose(offered, formal and context.given(formal) or NULL, context.env)
        job = _Scoped(frame, list(names), context.given(action), dots, context.env)
        return _VERBS[verb](job).value()


for _verb in _VERBS:
    _declare_scoped(_verb, "all", None, lambda columns, *_: list(columns))
    _declare_scoped(_verb, "at", ".vars", _listed_columns)
    _declare_scoped(_verb, "if", ".predicate", _passing_columns)
