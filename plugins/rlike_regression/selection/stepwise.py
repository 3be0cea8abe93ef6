"""`stepwise`: selection as the course does it by hand and as JMP does it, with a step history."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from rlike.plugin.api import (
    NULL,
    Call,
    Character,
    Context,
    Double,
    Environment,
    Integer,
    List,
    Promise,
    RError,
    Terms,
    Value,
    builtin,
    closest,
    deparse_line,
    evaluate,
    format_number,
    listed,
    make_frame,
    match_choice,
    note,
    terms_of,
    wrap,
    write_lines,
)
from rlike_regression.holdout import validation_table
from rlike_regression.jmp.tables import table_lines
from rlike_regression.model import Regression, regression
from rlike_regression.selection.by_aic import Direction, Search
from rlike_regression.selection.by_significance import Candidates, Chosen, Move, Validation
from rlike_regression.selection.scope import Scope, formula_from, refitted

R_PACKAGE = "rlike"

_TITLES = {
    "backward": "Backward elimination",
    "forward": "Forward selection",
    "mixed": "Mixed stepwise selection",
}
_THRESHOLDS = ["alpha", "enter", "leave"]
_COMMANDER_DIRECTIONS = ["backward/forward", "forward/backward"]


@builtin(
    'stepwise(model, direction = "backward", alpha = 0.05, validation = NULL, enter = NULL,'
    ' leave = NULL, keep = NULL, test = c("Wald", "LR"), trace = TRUE, data, family, criterion)'
)
def stepwise(
    model: Value,
    direction: Character,
    alpha: float,
    validation: Value | None,
    enter: float | None,
    leave: float | None,
    keep: Value | None,
    test: Literal["Wald", "LR"],
    trace: bool,
    data: Promise | None,
    family: Promise | None,
    criterion: Character | None,
    context: Context,
) -> List:
    """Choose the terms of a linear, logit or probit model by their p-values.

    `model` has all the candidates; a formula with `data` (and `family`) will do too. "backward"
    removes the least significant term until all are below `alpha`. "forward" starts from none and
    adds the most significant. "mixed" adds, and also removes those that have stopped mattering.
    `enter` and `leave` set the two thresholds apart.
    A main effect stays while one of its interactions does, and so do the terms named in `keep`.

    With `validation`, a table of held-out rows, it takes the step with the best R-squared on them.
    The result is the chosen model, and its `$history` lists the steps.

    Example:
    full <- glm(survived ~ (age + gendernum + pclass + siblingspouse)^2, binomial(probit), titanic)
    best <- stepwise(full, direction = "backward", alpha = 0.05)
    summary(best)
    """
    full = regression(_fitted(model, data, family, context.env))
    way = match_choice(direction, [*_TITLES, "both"]) if not _is_commander(direction) else None
    if way is None or criterion is not None:
        _refuse_with("criterion", [*_THRESHOLDS, "validation", "keep", "test"], context)
        given = direction if context.supplied("direction") else NULL
        return _by_criterion(full, given, criterion or NULL, trace, context.env)
    if validation is not None:
        _refuse_with("validation", _THRESHOLDS, context)
    way = "mixed" if way == "both" else way
    enter, leave = (alpha if limit is None else limit for limit in (enter, leave))
    _require_rule(way, enter, leave, validation is not None)
    terms = full.encoding.terms
    if not terms.terms:
        hint = "Give the model with all the candidates, even for forward selection: y ~ ."
        raise RError("the model has no terms to choose among", hint=hint)
    candidates = Candidates(full, _kept(terms, keep), test == "LR")
    holdout = None if validation is None else Validation(candidates, validation_table(validation))
    start = candidates.everything if way == "backward" else candidates.fixed
    limits = (math.inf, -math.inf) if holdout else (enter, leave)
    history = _History(candidates, start, holdout)
    for move in candidates.moves(
        start,
        -math.inf if way == "backward" else limits[0],
        math.inf if way == "forward" else limits[1],
    ):
        history.add(move)
    chosen = history.finish()
    final = refitted(full.fit, terms.simplified(sorted(chosen)), _home(terms, context.env))
    _note_more_rows(full, regression(final))
    if trace:
        rule = "the best validation RSquare" if holdout else _threshold_text(way, enter, leave)
        write_lines([f"{_TITLES[way]}, stopping on {rule}", "", *table_lines(history.table()), ""])
        write_lines(_conclusion(candidates, chosen, leave))
    return final.updated({"history": history.table()})


def _fitted(model: Value, data: Promise | None, family: Promise | None, env: Environment) -> Value:
    given = {name: x.expr for name, x in (("family", family), ("data", data)) if x is not None}
    if model.inherits("formula"):
        return evaluate(Call.of("lm" if family is None else "glm", formula=model, **given), env)
    if given:
        raise RError(f"'{next(iter(given))}' goes with a formula, and this is a fitted model")
    return model


def _home(terms: Terms, caller: Environment) -> Environment:
    """Where the model's data are: a model that some function returned keeps them in that one."""
    return caller if terms.env in caller.chain() else terms.env


def _refuse_with(rule: str, others: Sequence[str], context: Context) -> None:
    for name in filter(context.supplied, others):
        raise RError(f"'{name}' has no effect when selecting by '{rule}'", hint="Leave one out.")


def _require_rule(direction: str, enter: float, leave: float, validated: bool) -> None:
    if not (0 <= enter <= 1 and 0 <= leave <= 1):
        raise RError("a p-value threshold must be between 0 and 1", hint="Write 5% as 0.05.")
    if direction == "mixed" and validated:
        hint = 'With validation rows, use direction = "forward" or "backward".'
        raise RError("mixed selection stops only on a p-value threshold", hint=hint)
    if direction == "mixed" and enter > leave:
        raise RError("'enter' must not exceed 'leave'", hint="A term would leave as it entered.")


def _kept(terms: Terms, keep: Value | None) -> Chosen:
    """The terms that `keep` names, and the parts of any interaction among them."""
    if keep is None:
        return frozenset()
    if isinstance(keep, Character):
        keep = formula_from("1", keep.tolist())
    wanted = terms_of(keep)
    for key, label in zip(wanted.keys, wanted.labels, strict=True):
        if key not in terms.keys:
            near = closest(label, terms.labels)
            hint = f"Did you mean '{near}'?" if near else f"It has {listed(terms.labels)}."
            raise RError(f"the model has no term '{label}' to keep", hint=hint)
    return frozenset(i for i, key in enumerate(terms.keys) if any(key <= k for k in wanted.keys))


class _History:
    def __init__(self, candidates: Candidates, start: Chosen, holdout: Validation | None) -> None:
        self.candidates, self.holdout = candidates, holdout
        self.models: list[Chosen] = []
        self.steps: list[tuple[int, str, str, int | None, float | None]] = []
        self.measures: list[dict[str, float]] = []
        self._record(start, "Start")

    def add(self, move: Move) -> None:
        action = "Entered" if move.term in move.chosen else "Removed"
        label = self.candidates.model.encoding.terms.labels[move.term]
        self._record(move.chosen, action, label, move.df, move.p_value)

    def _record(
        self,
        chosen: Chosen,
        action: str,
        term: str = "",
        df: int | None = None,
        p: float | None = None,
    ) -> None:
        measures = {"RSquare": self.candidates.r_square(chosen)}
        if self.holdout:
            measures["Validation RSquare"] = self.holdout.r_square(chosen)
        self.steps.append((len(self.steps), action, term, df, p))
        self.models.append(chosen)
        self.measures.append(measures)

    def finish(self) -> Chosen:
        """The chosen terms. With validation rows, a last line goes back to the best step."""
        if not self.holdout:
            return self.models[-1]
        scores = np.nan_to_num([row["Validation RSquare"] for row in self.measures], nan=-np.inf)
        best = max(range(len(scores)), key=lambda i: (scores[i], -len(self.models[i])))
        self._record(self.models[best], "Best", f"(step {best})")
        return self.models[best]

    def table(self) -> List:
        steps, actions, terms, df, p_values = zip(*self.steps, strict=True)
        return make_frame(
            {
                "Step": Integer(steps),
                "Action": Character(actions),
                "Term": Character(terms),
                "DF": Integer.of(df),
                "p-value": Double.of(p_values),
                **{name: Double([row[name] for row in self.measures]) for name in self.measures[0]},
            }
        )


def _threshold_text(direction: str, enter: float, leave: float) -> str:
    limits = {"enter": enter} if direction == "forward" else {"leave": leave}
    if direction == "mixed":
        limits = {"enter": enter, **limits}
    return "p-values: " + ", ".join(f"{format_number(p)} to {verb}" for verb, p in limits.items())


def _conclusion(candidates: Candidates, chosen: Chosen, alpha: float) -> Sequence[str]:
    terms = candidates.model.encoding.terms
    lines = wrap(f"Final model: {deparse_line(terms.simplified(sorted(chosen)))}", exdent=2)
    held = sorted(candidates.held_by_interactions(chosen))
    if weak := [terms.labels[i] for i in held if candidates.test(i, chosen).p_value > alpha]:
        lines += wrap(f"Not significant, but kept for an interaction: {', '.join(weak)}", exdent=2)
    return lines


def _note_more_rows(full: Regression, final: Regression) -> None:
    if final.nobs != full.nobs:
        note(
            f"The steps used the {full.nobs} rows that are complete for every candidate. The final"
            f" model needs fewer columns and uses {final.nobs} rows, so its figures differ."
        )


def _is_commander(direction: Character) -> bool:
    return any(way in _COMMANDER_DIRECTIONS for way in direction.tolist())


def _by_criterion(
    full: Regression, direction: Value, criterion: Value, trace: bool, env: Environment
) -> List:
    """What R Commander's function of the same name does: `stepAIC`, by BIC or AIC."""
    way = match_choice(direction, [*_COMMANDER_DIRECTIONS, "backward", "forward"])
    name = match_choice(criterion, ["BIC", "AIC"])
    terms, start = full.encoding.terms, full.fit
    if way.startswith("forward"):
        start = refitted(start, terms.simplified([]), env)
    if trace:
        write_lines(["", f"Direction:  {way}", f"Criterion:  {name} ", ""])
    moves: Direction = "both" if "/" in way else "forward" if way == "forward" else "backward"
    k = math.log(full.nobs) if name == "BIC" else 2
    return Search("stepAIC", Scope(None, terms), moves, env, k=k, trace=trace).run(start)
