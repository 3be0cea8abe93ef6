"""`simple_model`: a whole R model from a `fit` and a `predict` that know nothing of R."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal, get_args, get_type_hints

from rlike.modeling import model_frame
from rlike.plugin.estimators import Estimator, Inputs, SimpleTask
from rlike.plugin.kinds import Capability, Example, ModelKind, Training, formula_training
from rlike.runtime import Context, evaluate
from rlike.runtime.arguments import missing_argument
from rlike.runtime.builtins import Builtin
from rlike.runtime.converters import converter
from rlike.runtime.packages import Export
from rlike.runtime.parameters import python_name
from rlike.values import MISSING, List, Promise, RError, Value
from rlike.values.conversion import to_python
from rlike.values.deparse import deparse_line

_USAGE = re.compile(r"([A-Za-z][\w.]*)\(\s*formula\s*,\s*data\s*(,.*)?\)", re.DOTALL)
_STANDARD = ("formula", "data", "subset", "na.action")
_SCALARS = (bool, int, float, str)
_EXAMPLES: dict[SimpleTask, tuple[str, str]] = {
    "regression": ("mpg ~ wt + hp + cyl", "transform(mtcars, cyl = factor(cyl))"),
    "classification": ("survived ~ age + gender + pclass", "titanic[seq(1, 1000, 5), ]"),
    "clustering": ("~ Petal.Length + Petal.Width", "iris"),
}


def simple_model(
    usage: str,
    *,
    title: str,
    task: SimpleTask,
    fit: Callable[..., Mapping[str, Any]],
    predict: Callable[[dict[str, Any], Any], Any],
    package: str | None = None,
    inputs: Inputs = "matrix",
    capabilities: Collection[Literal["probabilities", "coefficients"]] = (),
    examples: Sequence[Example] = (),
    tuning: Mapping[str, Sequence[float]] = MappingProxyType({}),
) -> ModelKind:
    """Make the R function that `usage` declares, such as "ridge(formula, data, lambda = 1)".

    docs/plugins.md says what `fit` and `predict` are given, and what they return.
    """
    parts = _USAGE.fullmatch(usage.strip())
    if parts is None:
        raise ValueError(f"the usage must read like 'name(formula, data, k = 3)', not {usage!r}")
    if task not in get_args(SimpleTask):
        raise ValueError(f"the task must be one of {get_args(SimpleTask)}, not {task!r}")
    name, own = parts[1], parts[2] or ""
    estimator = Estimator(name, task, fit, predict, inputs, "probabilities" in capabilities)
    function = _r_function(f"{name}(formula, data{own}, subset, na.action)", estimator)
    formula, data = _EXAMPLES[task]
    examples = examples or [Example(task, f"{name}({formula}, data = d)", data)]
    standard: set[Capability] = {"formula", "predict"}
    page = _help_page(inspect.getdoc(fit) or f"Fit a {title}.", examples[0])

    def training(model: List) -> Training:
        return formula_training(model)._replace(task=task)

    return ModelKind(
        name=name,
        package=package or name,
        r_class=name,
        title=title,
        examples=examples,
        capabilities=standard.union(capabilities),
        predict=estimator.predict,
        training=training,
        tuning=tuning,
        exports=[Export(package or name, name, lambda: function, function.usage, page)],
    )


def _help_page(description: str, example: Example) -> str:
    if "Example:" in description:
        return description
    code = [f"d <- {example.data}", f"m <- {example.fit}", "summary(m)", "predict(m, head(d))"]
    return "\n    ".join([f"{description}\n\nExample:", *code])


def _r_function(usage: str, estimator: Estimator) -> Builtin:
    def fit(
        formula: Value,
        data: Value | None,
        subset: Promise | None,
        na_action: Value | None,
        context: Context,
    ) -> List:
        settings = {
            name: _setting(context, formal, hints.get(name)) for formal, name in own.items()
        }
        frame = model_frame(formula, data, subset=subset, na_action=na_action)
        return estimator.fit(frame, settings, context.matched_call())

    formals = [x for x in Builtin(usage, None).signature.names if x not in _STANDARD]
    own = {formal: _parameter_for(formal, estimator.fitter) for formal in formals}
    hints = _scalar_hints(estimator.fitter)
    return Builtin(usage, fit, ignored=formals)  # `fit` reads them from its context


def _parameter_for(formal: str, fit: Callable[..., object]) -> str:
    wanted = python_name(formal)
    for name in inspect.signature(fit).parameters:
        if name == formal or name.rstrip("_") == wanted:
            return name
    raise ValueError(f"the usage has the argument '{formal}', but fit() has no such parameter")


def _scalar_hints(fit: Callable[..., object]) -> dict[str, type]:
    try:
        hints = get_type_hints(fit)
    except NameError:  # a type that is imported only for checking, as pandas should be
        hints = inspect.get_annotations(fit)
    return {name: x for name, hint in hints.items() for x in _SCALARS if hint in (x, x.__name__)}


def _setting(context: Context, formal: str, hint: type | None) -> object:
    """A tuning argument, as the type of its annotation or else of its default."""
    signature = context.function.signature
    code = signature.defaults[signature.names.index(formal)]
    default = None if code is MISSING else evaluate(code, context.env)
    value = context.given(formal) or default
    if value is None:
        raise missing_argument(formal)
    kind = hint or type(default and to_python(default))
    if kind not in _SCALARS:
        return to_python(value)
    setting = converter((kind,), formal)(value, context.env)
    if setting != setting or kind is int and setting != to_python(value):
        wanted = "a whole number" if kind is int else "a number"
        advice = f"'{formal}' takes {wanted}, and was given {deparse_line(value)}."
        raise RError(f"invalid '{formal}' argument", hint=advice)
    return setting
