"""`step` and `stepAIC`: make the one change that lowers the AIC most, until none does."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    NULL,
    Character,
    Context,
    Dots,
    Double,
    Environment,
    Invisible,
    List,
    RError,
    Terms,
    Value,
    anova_table,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    call_of,
    format_number,
    format_numbers,
    make_frame,
    message,
    note,
    number,
    row_labels,
    with_arguments,
    write_lines,
)
from rlike_regression.layout import formula_lines
from rlike_regression.model import regression
from rlike_regression.selection.scope import Scope, changed, model_terms, refitted

Direction = Literal["both", "backward", "forward"]
Table = dict[str, dict[str, float]]
"""The figures of each possible change, such as "- age", by column."""

_NONE = "<none>"
_SLACK = 1e-7  # a change that gains less is rounding error
_ARGUMENTS = (
    'object, scope, scale = 0, direction = c("both", "backward", "forward"), trace = 1,'
    " keep = NULL, steps = 1000"
)
_MASS_HEADINGS = {"Pr(>Chi)": "Pr(Chi)", "Pr(>F)": "Pr(F)"}


class Stage(NamedTuple):
    """A model on the path, and the change that led to it."""

    change: str
    model: List
    terms: Terms
    edf: float
    aic: float


class Search:
    def __init__(
        self,
        name: str,
        scope: Scope,
        direction: Direction,
        env: Environment,
        *,
        k: float,
        scale: float = 0,
        trace: float = 1,
        options: Dots | None = None,
    ) -> None:
        self.name, self.scope, self.direction, self.env = name, scope, direction, env
        self.k, self.scale, self.trace, self.options = k, scale, trace, options or Dots([], ())
        self._floors: dict[str, float] = {}
        """The AIC without each term, less the charge for the model that it was taken from.

        Dropping other terms can only raise this, so a term that was needed by far is still needed.
        """

    def run(self, model: List, steps: float = math.inf) -> List:
        formula = model_terms(model).formula
        model = model.updated({"call": with_arguments(call_of(model), {"formula": formula})})
        path = [self._stage("", model)]
        self._require_aic(path[0])
        self._announce("Start:", path[0])
        self.scope.require_around(path[0].terms)
        while len(path) <= steps and (change := self._best_change(path[-1])):
            stage = self._stage(change, self._refit(path[-1], change))
            _require_same_rows(path[-1], stage)
            self._announce("\nStep:", stage)
            if stage.aic >= path[-1].aic + _SLACK:
                break
            path.append(stage)
        return path[-1].model.updated({"anova": self._history(path)})

    def _stage(self, change: str, model: List) -> Stage:
        edf, aic = as_double(call("extractAIC", model, self.scale, k=self.k)).tolist()
        return Stage(change, model, model_terms(model), edf, aic)

    def _refit(self, stage: Stage, change: str) -> List:
        return refitted(stage.model, changed(stage.terms, change), self.env)

    def _require_aic(self, stage: Stage) -> None:
        if math.isnan(stage.aic):
            problem, hint = "not defined", "A quasi family has no likelihood. Use stepwise()."
        elif stage.aic == -math.inf:
            problem, hint = "-infinity", "It fits exactly. Start from fewer predictors than rows."
        else:
            return
        message = f"AIC is {problem} for this model, so '{self.name}' cannot proceed"
        raise RError(message, hint=hint)

    def _announce(self, title: str, stage: Stage) -> None:
        if self.trace:
            aic = format_number(round(stage.aic, 2))
            write_lines([f"{title}  AIC={aic}", *formula_lines(stage.terms.formula), ""])

    def _best_change(self, stage: Stage) -> str | None:
        table = self._removals(stage) if self.direction != "forward" else {}
        if redundant := [change for change, row in table.items() if row["Df"] == 0]:
            return redundant[-1]
        if self.direction != "backward" and self.scope.upper is not None:
            additions = self._table(stage, "+", stage.terms.addable(self.scope.upper.formula))
            table |= {c: row for c, row in additions.items() if c not in table and row["Df"] != 0}
        if not table:
            return None
        ranked = sorted(table, key=lambda change: _criterion(table[change]))
        if self.trace:
            self._show({change: table[change] for change in ranked}, stage)
        if ranked[0].startswith("+"):
            self._floors.clear()
        return None if ranked[0] == _NONE else ranked[0]

    def _removals(self, stage: Stage) -> Table:
        """Unless the table is to be shown, this skips the terms that are known to be needed."""
        labels = self.scope.droppable(stage.terms)
        if self.trace or not _is_monotone(stage.model):
            return self._table(stage, "-", labels)
        charge = self.k * stage.edf
        ceiling = stage.aic - charge + 1e-3
        hopeful = [label for label in labels if self._floors.get(label, -math.inf) <= ceiling]
        table = self._table(stage, "-", hopeful or labels[:1])
        self._floors |= {label: _criterion(table[f"- {label}"]) - charge for label in hopeful}
        return table

    def _table(self, stage: Stage, sign: str, labels: Sequence[str]) -> Table:
        if not labels:
            return {}
        changes = [f"{sign} {label}" for label in labels]
        if self.trace > 1 and self.name == "stepAIC":
            message("".join(f"trying {change}\n" for change in changes))
        if not (stage.model.inherits("lm") or self._has_own_tables(stage)):
            others = [self._stage(change, self._refit(stage, change)) for change in changes]
            rows = {x.change: {"Df": abs(x.edf - stage.edf), "AIC": x.aic} for x in others}
            return {_NONE: {"Df": math.nan, "AIC": stage.aic}, **rows}
        # These refit on the columns of one design matrix, which is far quicker than a formula.
        function, scope = "drop1" if sign == "-" else "add1", Character(labels)
        settings = {"scale": self.scale, "k": self.k}
        if self._has_own_tables(stage):
            settings["trace"] = self.trace
        found = call(function, stage.model, scope, self.options, **settings)
        columns = {name: as_double(column).data for name, column in as_list(found).items()}
        return {
            change: {name: column[i] for name, column in columns.items()}
            for i, change in enumerate([_NONE, *changes])
        }

    def _show(self, table: Table, stage: Stage) -> None:
        headings: Mapping[str, str] = {}
        if self.name == "stepAIC":
            is_glm = stage.model.inherits("glm")
            headings = _MASS_HEADINGS | ({} if is_glm else {"F value": "F Value"})
        columns = {
            headings.get(name, name): [row[name] for row in table.values()] for name in table[_NONE]
        }
        shown = anova_table(columns, list(table))
        call("print", shown.with_class("data.frame") if self._has_own_tables(stage) else shown)

    def _has_own_tables(self, stage: Stage) -> bool:
        """A multinom's `drop1` and `add1` report their progress, and give plain data frames."""
        return self.name == "step" and stage.model.inherits("multinom")

    def _history(self, path: Sequence[Stage]) -> List:
        n = number(call("nobs", path[0].model))
        df = np.array([n - stage.edf for stage in path])
        deviances = np.array([number(call("deviance", stage.model)) for stage in path])
        changes = np.abs(np.diff(deviances)) * (np.diff(df) != 0)
        is_mass = self.name == "stepAIC"
        is_cp = self.scale > 0 and not path[0].model.inherits("glm")
        steps = Character([stage.change for stage in path])
        table = make_frame(
            {
                "Step": steps if is_mass else steps.with_class("AsIs"),
                "Df": Double(np.append(NA_REAL, np.abs(np.diff(df)) if is_mass else np.diff(df))),
                "Deviance": Double(np.append(NA_REAL, changes)),
                "Resid. Df": Double(df),
                "Resid. Dev": Double(deviances),
                "Cp" if is_cp else "AIC": Double([stage.aic for stage in path]),
            }
        )
        heading = [
            "Stepwise Model Path \nAnalysis of Deviance Table",
            *("\nInitial Model:", *formula_lines(path[0].terms.formula)),
            *("\nFinal Model:", *formula_lines(path[-1].terms.formula), "\n"),
        ]
        table = table.with_attr("heading", Character(heading))
        return table.with_class("Anova", "data.frame") if is_mass else table


def _is_monotone(model: List) -> bool:
    """Whether `drop1` gives exact AICs, and each term keeps its degrees of freedom."""
    if not model.inherits("lm"):
        return False
    fit = regression(model)
    return fit.rank == len(fit.names) and fit.family.name in ("gaussian", "binomial", "poisson")


def _criterion(row: Mapping[str, float]) -> float:
    return row["Cp"] if "Cp" in row else row["AIC"]


def _require_same_rows(before: Stage, after: Stage) -> None:
    if number(call("nobs", before.model)) != number(call("nobs", after.model)):
        raise RError(
            "number of rows in use has changed: remove missing values?",
            hint=f"{after.change[2:]} has missing values, so models with and without it cannot be"
            " compared. Fit the model to the complete rows: see na.omit().",
        )


def _declare(name: str, package: str, more: str = "") -> None:
    @builtin(f"{name}({_ARGUMENTS}, {more}k = 2, ...)", package=package, ignore=["use.start"])
    def select(
        object_: Value,
        scope: Value | None,
        scale: float,
        direction: Direction,
        trace: float,
        steps: float,
        k: float,
        dots: Dots,
        context: Context,
    ) -> List:
        """Choose a model's terms by AIC, adding or dropping one at a time.

        Without `scope` it only drops terms. To add them, start from a small model and give the
        largest as `scope`. `k = log(n)` selects by BIC, and `trace = 0` hides the steps. The result
        is the chosen model, and its `$anova` lists the changes.

        Example:
        full <- lm(mpg ~ wt + hp + disp + qsec + am, data = mtcars)
        step(full)
        step(lm(mpg ~ 1, data = mtcars), scope = formula(full), direction = "forward")
        """
        bounds = Scope.of(scope, model_terms(object_))
        if scope is None and not context.supplied("direction"):
            direction = "backward"
        if scope is None and direction == "forward":
            note(
                "Forward selection has nothing to add, so the model comes back unchanged. Start"
                f" from y ~ 1 and name the candidates: {name}(empty, scope = formula(full),"
                ' direction = "forward").'
            )
        search = Search(
            name, bounds, direction, context.env, k=k, scale=scale, trace=trace, options=dots
        )
        return search.run(as_list(object_), steps)


_declare("step", "stats")
_declare("stepAIC", "MASS", "use.start = FALSE, ")


@builtin("print.Anova(x, ...)", package="MASS")
def print_path(x: List) -> Invisible:
    """Show the changes that `stepAIC` made."""
    write_lines(as_character(x.attr("heading") or NULL).tolist())
    cells = {
        name: Character(format_numbers(column.data, na=""))
        if isinstance(column, Double)
        else column
        for name, column in x.items()
    }
    call("print", make_frame(cells, row_labels(x)))
    return Invisible(x)
