"""What every model promises, as checks that run. Each applies by capability, never by name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple

import numpy as np

from rlike.plugin.discovery import installed_plugins
from rlike.plugin.generic_questions import questions_about
from rlike.plugin.kinds import Capability, Example, ModelKind
from rlike.plugin.questions import ChoiceQuestion
from rlike.testing.trials import Breach, Trial, require, same
from rlike.values import RError, as_list, row_count
from rlike.values.deparse import backquote, deparse_line, quote_string
from rlike.values.errors import InternalError

Rule = Callable[[Trial], None]
Condition = Callable[[ModelKind, Example], bool]

_RULES: list[tuple[Rule, Condition]] = []


class Check(NamedTuple):
    """One promise, put to one example of one model."""

    trial: Trial
    rule: Rule

    @property
    def promise(self) -> str:
        return self.rule.__name__.replace("_", " ")

    def run(self) -> None:
        """Raise `Breach`, with the R code that shows it, if the model breaks the promise."""
        with self.trial.running():
            self.rule(self.trial)

    def __str__(self) -> str:
        return f"{self.trial.kind.name}-{self.trial.example.task}-{self.rule.__name__}"


def model_checks(plugin: str) -> list[Check]:
    """The checks for an installed plugin's models, by the name of its entry point."""
    plugins = installed_plugins()
    kinds = [kind for owner, kind in plugins.models if owner == plugin]
    if not kinds:
        problems = plugins.problems_of(plugin)
        raise LookupError("\n".join(problems) or f"No installed plugin '{plugin}' has models.")
    return checks_of(kinds)


def checks_of(kinds: Iterable[ModelKind]) -> list[Check]:
    trials = [Trial(kind, example) for kind in kinds for example in kind.examples]
    return [
        Check(trial, rule)
        for trial in trials
        for rule, applies in _RULES
        if applies(trial.kind, trial.example)
    ]


def _when(applies: Condition) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        _RULES.append((rule, applies))
        return rule

    return register


def _with(capability: Capability) -> Callable[[Rule], Rule]:
    return _when(lambda kind, _: capability in kind.capabilities)


_always = _when(lambda _kind, _example: True)
_predicting = _when(lambda kind, _: kind.predict is not None)


@_always
def is_what_it_declares(trial: Trial) -> None:
    trial.holds(f"is.list(m) && inherits(m, {quote_string(trial.kind.r_class)})")
    model = trial.model
    require(model.task == trial.example.task, f"its training says the task is {model.task}")
    require(row_count(model.data) > 0 and model.predictors, "its training data are empty")
    is_supervised = model.task in ("regression", "classification")
    require(is_supervised == (model.response is not None), "its response does not suit its task")
    for name in filter(None, [*model.predictors, model.response]):
        require(model.data.get(name), f"its training data lack the column '{name}'")


@_always
def prints_and_summarises(trial: Trial) -> None:
    for code in ("print(m)", "print(summary(m))"):
        require(trial.output(code).strip(), f"{code} prints nothing")


@_always
def offers_the_tables(trial: Trial) -> None:
    trial.holds("is.data.frame(broom::tidy(m))")
    trial.holds("is.data.frame(broom::glance(m)) && nrow(broom::glance(m)) == 1")


@_always
def has_help_with_an_example(trial: Trial) -> None:
    name = backquote(trial.kind.name)
    page = trial.output(f"help({name}, package = {quote_string(trial.kind.package)})")
    require("Usage:" in page and "Example" in page, f"?{trial.kind.name} has no Example: block")


@_always
def repeats_under_one_seed(trial: Trial) -> None:
    trial.value(f"set.seed(1); again <- {trial.example.fit}")
    trial.holds("isTRUE(all.equal(as.list(broom::tidy(m)), as.list(broom::tidy(again))))")
    if trial.kind.predict is not None:
        before = trial.predictions()
        trial.value("m <- again")
        require(same(before, trial.predictions()), "a second fit predicts differently")


@_always
def explains_itself_and_asks_questions(trial: Trial) -> None:
    require(trial.output("print(explain(m))").strip(), "explain(m) prints nothing")
    known = set(installed_plugins().problems)
    for question in questions_about(trial.model, Random(1)):
        if isinstance(question, ChoiceQuestion):
            has_choice = question.wrong and question.answer not in question.wrong
            require(has_choice, f"the wrong options are missing or right in: {question.prompt}")
        if isinstance(question.show, str):
            trial.value(question.show)
    for problem in set(installed_plugins().problems) - known:
        raise Breach(problem)


@_always
def fits_or_refuses_bad_data(trial: Trial) -> None:
    response, number = trial.model.response, trial.column(categorical=False)
    changes = ["d <- d[0, ]", "d <- d[1, ]", 'd <- "d"', "d[] <- NA"]
    if number is not None:
        edits = (
            "[2] <- NA",
            "[2] <- Inf",
            " <- 1",
            " <- NULL",
            ' <- rep_len(c("a", "b"), nrow(d))',
        )
        changes += [f"d[[{number}]]{edit}" for edit in edits]
    if response in (as_list(trial.value("d")).names or []):
        y = f"d[[{quote_string(response)}]]"
        changes += [f"{y}[2] <- NA", f"{y}[] <- {y}[1]"]
    for change in changes:
        trial.refusal(f"local({{ {change}; set.seed(1); {trial.example.fit}; NULL }})")


@_predicting
def predicts_each_case(trial: Trial) -> None:
    model, new = trial.model, trial.value("new")
    cases = row_count(new) // trial.example.case_size
    require(len(trial.predictions()) == cases, f"{cases} cases do not get {cases} predictions")
    if model.task == "regression":
        require(np.isfinite(model.numbers(new)).all(), "some predictions are not numbers")
    elif model.task != "reduction":
        require(not model.classes(new).has_na(), "some predicted classes are NA")
    if model.response is not None:
        require(len(model.observed(new)) == cases, "the response of new cases cannot be found")
    trial.holds(f"nrow(broom::augment(m, newdata = new)) %in% c(nrow(new), {cases})")


@_when(lambda kind, x: x.task == "classification" and "probabilities" in kind.capabilities)
def gives_probabilities_that_add_up(trial: Trial) -> None:
    chances = trial.model.probabilities(trial.value("new"))
    require(((chances >= 0) & (chances <= 1 + 1e-9)).all(), "some are not between 0 and 1")
    require(np.allclose(chances.sum(axis=1), 1), "a row's do not add up to 1")


@_predicting
def matches_columns_by_name(trial: Trial) -> None:
    names = ", ".join(map(quote_string, reversed(trial.model.predictors)))
    variants = ["new[rev(names(new))]", 'cbind(.unused = "text", new)']
    if trial.example.case_size == 1:
        variants.append(f"new[c({names})]")
    _require_no_change(trial, variants)


@_predicting
def encodes_categories_as_in_training(trial: Trial) -> None:
    if name := trial.column(categorical=True):
        x = f"as.character(new[[{name}]])"
        forms = (x, f"factor({x}, rev(sort(unique({x}))))")
        _require_no_change(trial, [f"`[[<-`(new, {name}, value = {form})" for form in forms])


def _require_no_change(trial: Trial, variants: list[str]) -> None:
    usual = trial.predictions()
    for rows in variants:
        require(same(usual, trial.predictions(rows)), f"{rows} is not predicted as new is")
        if "predict" in trial.kind.capabilities:
            shown = "{{ set.seed(1); unname(unlist(predict(m, {}))) }}".format
            trial.holds(f"isTRUE(all.equal({shown('new')}, {shown(rows)}))")


@_predicting
def predicts_one_case_as_among_many(trial: Trial) -> None:
    usual, size = trial.predictions(), trial.example.case_size
    for case in (0, len(usual) - 1):
        rows = f"droplevels(new[{case * size} + seq_len({size}), , drop = FALSE])"
        require(same(usual[case : case + 1], trial.predictions(rows)), f"{rows} alone differs")


@_predicting
def names_a_missing_column(trial: Trial) -> None:
    name = trial.model.predictors[-1]
    trial.value(f"new[[{quote_string(name)}]] <- NULL")
    _require_error_naming(trial, name, f"new data without {name}")


@_predicting
def names_a_new_level(trial: Trial) -> None:
    if name := trial.column(categorical=True):
        trial.value(f'new[[{name}]] <- replace(as.character(new[[{name}]]), 1, "unheard")')
        _require_error_naming(trial, "unheard", f'a new level "unheard" of {name}')


@_predicting
def names_a_column_of_text_for_numbers(trial: Trial) -> None:
    if name := trial.column(categorical=False):
        trial.value(f'new[[{name}]] <- rep_len(c("few", "many"), nrow(new))')
        _require_error_naming(trial, name.strip('"'), f"text in {name}")


def _require_error_naming(trial: Trial, word: str, cause: str) -> None:
    errors = [_prediction_error(trial)]
    if "predict" in trial.kind.capabilities:
        errors.append(trial.refusal("invisible(predict(m, new))"))
    for error in errors:
        if error is None:
            raise Breach(f"predicting for {cause} is not an error")
        text = f"{error.message} {error.hint or ''}"
        require(word in text, f"the error for {cause} does not name it: {text}")


def _prediction_error(trial: Trial, rows: str = "new") -> RError | None:
    try:
        trial.predictions(rows)
    except InternalError as error:
        raise Breach(f"predicting gives a bug's message: {error.message}") from error
    except RError as error:
        return error
    return None


@_predicting
def keeps_rows_in_line_around_a_missing_value(trial: Trial) -> None:
    usual = trial.predictions()
    trial.value(f"new[[{quote_string(trial.model.predictors[0])}]][1] <- NA")
    if _prediction_error(trial) is None:
        require(same(usual[1:], trial.predictions()[1:]), "an NA in one row moves the others")


@_with("predict")
def predicts_or_refuses_bad_new_data(trial: Trial) -> None:
    for rows in ("new[0, ]", "data.frame()", '"new"', "sum", "as.list(new)", "1:3"):
        trial.refusal(f"invisible(predict(m, {rows}))")


@_with("predict")
def predicts_after_its_data_are_gone(trial: Trial) -> None:
    trial.value("set.seed(1); before <- predict(m, new); rm(d); set.seed(1)")
    trial.holds("identical(before, predict(m, new))")


@_when(lambda kind, x: "formula" in kind.capabilities and x.task != "reduction")
def names_a_misspelt_predictor(trial: Trial) -> None:
    response = trial.model.response or ""
    left = backquote(response) if response in (as_list(trial.value("d")).names or []) else response
    error = trial.refusal(
        f"{trial.kind.package}::{backquote(trial.kind.name)}({left} ~ nosuch, data = d)"
    )
    text = "no error" if error is None else f"{error.message} {error.hint or ''}"
    require("nosuch" in text, f"{left} ~ nosuch gives: {text}")


@_with("coefficients")
def has_coefficients(trial: Trial) -> None:
    trial.holds("is.numeric(coef(m)) && length(coef(m)) > 0")
    trial.holds('all(c("term", "estimate") %in% names(broom::tidy(m)))')


@_with("likelihood")
def has_a_likelihood(trial: Trial) -> None:
    trial.holds("is.finite(logLik(m)) && is.finite(AIC(m))")


@_when(lambda kind, _: bool(kind.tuning) and "formula" in kind.capabilities)
def takes_its_tuning_values(trial: Trial) -> None:
    trial.value(f"fit <- quote({trial.example.fit})")
    for name, values in trial.kind.tuning.items():
        trial.value(f"tuned <- fit; tuned[[{quote_string(name)}]] <- {values[0]!r}")
        trial.value(f"set.seed(1); {deparse_line(trial.value('tuned'))}")
