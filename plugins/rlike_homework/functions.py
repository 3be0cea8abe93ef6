"""The R functions `sensitivity` and `write_calculator`."""

from __future__ import annotations

from collections.abc import Mapping

from rlike.plugin.api import (
    NULL,
    Builtin,
    Call,
    Character,
    Context,
    Dots,
    Invisible,
    List,
    Look,
    Promise,
    RError,
    Symbol,
    Value,
    as_character,
    box,
    builtin,
    call,
    is_factor,
    listed,
    message,
    note,
    write_bytes,
)
from rlike_homework.scaling import read_scaling
from rlike_homework.scenario import make_scenario
from rlike_homework.subject import Subject
from rlike_homework.tables import make_table

_PLOT_ARGUMENTS = ("main", "sub", "xlab", "ylab", "xlim", "ylim")


@builtin(
    "sensitivity(model, x = NULL, by = NULL, at = NULL, scaling = NULL, class = NULL,"
    " observed = NULL, plot = TRUE, ...)"
)
def sensitivity(
    context: Context,
    model: Promise | None,
    x: Promise,
    by: Promise,
    at: Value | None,
    scaling: Value | None,
    class_: Character | None,
    observed: bool | None,
    plot: bool,
    dots: Dots,
) -> Value:
    """Tabulate and plot a model's predictions as the predictor `x`, and perhaps `by`, varies.

    `at` fixes other predictors; the rest stay at their median or commonest level. It can also
    list the values for `x` and `by`. A star, or a dotted line, marks what lies outside the
    training data. For a model trained on scaled columns, give the result of `scale` or
    `preProcess` as `scaling`, and work in the original units. `class` chooses whose probability
    is shown. A list of models is drawn over the observed rates; `observed = TRUE` adds those for
    one model.

    Example:
        main <- glm(survived ~ age + gendernum + pclass, binomial, titanic)
        moderated <- update(main, . ~ . + age:gendernum)
        sensitivity(moderated, "age", "gendernum", at = list(pclass = 1))
        sensitivity(list(main, moderated), "age", "gendernum", at = list(pclass = 1))
    """
    first = model.value() if model else NULL
    if is_factor(first) or first.inherits("table") or "reference" in dots.names:
        return _as_in_caret(context)
    if model is None:
        raise RError('argument "model" is missing, with no default')
    if unknown := [name for name in dots.names if name not in _PLOT_ARGUMENTS]:
        hint = f"To fix a predictor, write at = list({unknown[0] or 'name'} = ...)."
        raise RError(f"unused argument {unknown[0] or ''}".strip(), hint=hint)
    subjects = _subjects(_models(model), scaling, class_)
    scenario = make_scenario(list(subjects.values()), *_varied(x, by, subjects), at)
    table = make_table(scenario, subjects)
    if plot:
        from rlike_homework.plots import plot_scenario

        observed = len(subjects) > 1 if observed is None else observed
        plot_scenario(scenario, subjects, Look.of(dots), observed=observed)
    return table


@builtin(
    "write_calculator(model, file, x = NULL, by = NULL, at = NULL, scaling = NULL, class = NULL)"
)
def write_calculator(
    model: Value,
    file: str,
    x: Promise,
    by: Promise,
    at: Value | None,
    scaling: Value | None,
    class_: Character | None,
) -> Invisible:
    """Write an Excel workbook that predicts as an `lm`, `glm` or `neuralnet` does, step by step.

    Change a yellow input cell or a coefficient, and the prediction follows, with its sensitivity
    table and chart. `x` and `by` are the table's two predictors, and `at` gives starting values.
    For a model trained on scaled columns, give the result of `scale` or `preProcess` as `scaling`:
    the workbook then takes and gives the original units.

    Example:
        logit <- glm(survived ~ age * gender + pclass, binomial, titanic)
        write_calculator(logit, tempfile(fileext = ".xlsx"), "age", "gender")
    """
    from rlike_homework.calculator import workbook_for

    if not file.lower().endswith(".xlsx"):
        raise RError(
            f"the file's name must end in .xlsx, and '{file}' does not",
            hint='Write, for example, write_calculator(model, "loan.xlsx").',
        )
    subjects = _subjects({"model": model}, scaling, class_)
    scenario = make_scenario([subjects["model"]], *_varied(x, by, subjects), at)
    write_bytes(file, workbook_for(subjects["model"], scenario))
    message(f"Calculator saved to {file}\n")
    return Invisible(file)


def _as_in_caret(context: Context) -> Value:
    """caret has a function of the same name, for predicted and actual classes."""
    note("R would need library(caret) before sensitivity() of predicted classes.")
    rate = call("::", "caret", "sensitivity.default")
    assert isinstance(rate, Builtin)
    return box(rate.invoke(context.args, context.names, context.written_call, context.env))


def _models(argument: Promise) -> dict[str, Value]:
    """One model, or a list of them, each under the name that the user knows it by."""
    value, code = argument.value(), argument.expr
    if not isinstance(value, List) or value.classes or len(value) == 0:
        return {"model": value}
    written = code.args if isinstance(code, Call) and code.name == "list" else ()
    models: dict[str, Value] = {}
    for position, (name, model) in enumerate(value.items()):
        source = written[position] if len(written) == len(value) else None
        name = name or (source.name if isinstance(source, Symbol) else "")
        models[name if name and name not in models else f"model {position + 1}"] = model
    return models


def _subjects(
    models: Mapping[str, Value], scaling: Value | None, class_: Character | None
) -> dict[str, Subject]:
    scales, level = read_scaling(scaling), next(iter(class_.tolist()), None) if class_ else None
    subjects = {name: Subject(model, scales, level) for name, model in models.items()}
    responses = dict.fromkeys(str(subject.fitted.response) for subject in subjects.values())
    if len(responses) > 1:
        raise RError(f"the models predict different things: {listed(responses)}")
    inputs = [name for subject in subjects.values() for name in subject.inputs]
    if scaling is not None and scales.keys().isdisjoint([*inputs, *responses]):
        raise RError(
            "'scaling' has none of the model's columns",
            hint=f"It scales {listed(scales)}, and the model takes {listed(inputs)}.",
        )
    if scales and not any(subject.scales for subject in subjects.values()):
        note("The training data are in their original units, so 'scaling' was not applied.")
    for subject in subjects.values():
        raw = [name for name in subject.inputs if name in scales and name not in subject.scales]
        if raw and subject.scales:
            note(f"'scaling' was not applied to {listed(raw)}, which the model had unscaled.")
    return subjects


def _varied(
    x: Promise, by: Promise, subjects: Mapping[str, Subject]
) -> tuple[str | None, str | None]:
    """The names in `"age", "sex"`, in `c("age", "sex")`, or in `age, sex` without quotes."""
    inputs = {name for subject in subjects.values() for name in subject.inputs}

    def names_in(argument: Promise) -> list[str]:
        if isinstance(argument.expr, Symbol) and argument.expr.name in inputs:
            return [argument.expr.name]
        value = argument.value()
        if len(value) and (not isinstance(value, Character) or value.has_na()):
            raise RError("'x' and 'by' must be the names of predictors, in quotes")
        return as_character(value).tolist()

    down, across = names_in(x), names_in(by)
    names = [*down, *across] if down else [None, *across]
    if len(names) > 2:
        raise RError("only two predictors can vary at once", hint="Fix the others with 'at'.")
    return names[0], names[1] if len(names) > 1 else None
