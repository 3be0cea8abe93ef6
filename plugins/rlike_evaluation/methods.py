"""How `train` fits and tunes each kind of model.

Any plugin's model that takes a formula is a method under its own name, tuned over its `tuning`
values. caret's commonest methods also have its names, titles and default grids.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np

from rlike.plugin.api import (
    Array,
    Atomic,
    Call,
    Dots,
    Double,
    Environment,
    List,
    ModelKind,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_list,
    closest,
    current,
    evaluate,
    is_factor,
    model_kinds,
    parse_expression,
    session_stream,
    write,
)

OUTCOME = ".outcome"


class Problem(NamedTuple):
    x: List
    y: Vector

    @property
    def task(self) -> Literal["classification", "regression"]:
        return "classification" if is_factor(self.y) else "regression"


Search = Callable[[Problem, int], Mapping[str, Array | Sequence[float]]]
"""From the data and `tuneLength` to the candidates: a column for each parameter."""


class Method(NamedTuple):
    title: str
    code: str
    """The call that fits it, on `dat`, or on `x` and `y`."""
    package: str
    parameters: Sequence[str] = ()
    grid: Search = lambda _problem, _length: {}
    random: Search | None = None
    simplest_first: Mapping[str, int] = MappingProxyType({})
    """1 if a parameter's small values make a simpler model, and -1 if its large ones do."""
    placeholder: Mapping[str, bool | str] = MappingProxyType({"parameter": "none"})
    """What caret's tables show for a method with nothing to tune."""
    shares_seed: bool = False
    """caret fits one model for all candidates, and so draws one seed."""

    def fit(self, problem: Problem, settings: Mapping[str, Value], dots: Dots) -> List:
        code = parse_expression(self.code)
        assert isinstance(code, Call) and code.name
        scope = Environment(current().globals)
        scope.set(code.name, evaluate(Call("::", [Symbol(self.package), Symbol(code.name)]), scope))
        scope.set("dat", problem.x.updated({OUTCOME: problem.y}))
        scope.set("x", problem.x)
        scope.set("y", problem.y)
        tuned = {name: settings[name] for name in self.parameters}
        given = [
            *tuned.items(),
            *((name, _shown(name, value, scope)) for name, value in dots.items()),
        ]
        kept = [
            (n, a)
            for n, a in zip(code.names, code.args, strict=True)
            if not n or n not in dots.names
        ]
        names, args = zip(*kept, *given, strict=True)
        return as_list(evaluate(Call(code.function, args, names), scope))


def _shown(name: str | None, value: Value, scope: Environment) -> Value:
    """An argument as the model's call will print it: a single value, or else its name."""
    if name is None or isinstance(value, Atomic) and len(value) == 1:
        return value
    scope.set(name, value)
    return Symbol(name)


def _crossed(**values: Sequence[float] | Array) -> dict[str, Array]:
    return dict(zip(values, np.array(list(product(*values.values()))).T, strict=True))


def _decays(length: int) -> Array:
    return np.append(0, np.logspace(-1, -4, max(length - 1, 0)))


def _mtry(problem: Problem, length: int) -> Mapping[str, Array]:
    count = len(problem.x)
    if length == 1:
        usual = np.sqrt(count) if is_factor(problem.y) else max(count / 3, 1)
        return {"mtry": np.floor([usual])}
    values = np.unique(np.floor(np.linspace(min(2, count), count, length)))
    if len(values) < length:
        write(
            f"note: only {len(values)} unique complexity parameters in default grid."
            f" Truncating the grid to {len(values)} .\n\n"
        )
    return {"mtry": values}


def _complexities(problem: Problem) -> Array:
    full = Method("", "rpart(.outcome ~ ., data = dat, cp = 0)", "rpart").fit(
        problem, {}, Dots([], ())
    )
    return full.field("cptable", Double).array[:, 0]


def _cp(problem: Problem, length: int) -> Mapping[str, Array]:
    steps = _complexities(problem)
    return {
        "cp": steps[:length]
        if len(steps) >= length
        else np.linspace(steps.min(), steps.max(), length)
    }


def _picks(values: Array, length: int) -> Array:
    return np.asarray(values[session_stream().sample(len(values), length, True)])


def _up_to(top: int, length: int) -> Array:
    return _picks(np.arange(1.0, max(top, 1) + 1), length)


def _random_decays(length: int) -> Array:
    return np.asarray(10 ** (-5 + 6 * session_stream().uniform(length)))


def _caret_methods(task: str) -> dict[str, Method]:
    classes = task == "classification"
    on_frame = "(.outcome ~ ., data = dat"
    return {
        "lm": Method(
            "Linear Regression", f"lm{on_frame})", "stats", placeholder={"intercept": True}
        ),
        "glm": Method(
            "Generalized Linear Model",
            f"glm{on_frame}, family = {'binomial' if classes else 'gaussian'})",
            "stats",
        ),
        "lda": Method("Linear Discriminant Analysis", "lda(x, grouping = y)", "MASS"),
        "qda": Method("Quadratic Discriminant Analysis", "qda(x, grouping = y)", "MASS"),
        "knn": Method(
            "k-Nearest Neighbors",
            f"{'knn3' if classes else 'knnreg'}(x, y)",
            "caret",
            ["k"],
            lambda _, length: {"k": 5 + 2 * np.arange(length)},
            lambda problem, length: {"k": _up_to(len(problem.y) // 3, length)},
            {"k": -1},
        ),
        "rpart": Method(
            "CART",
            f"rpart{on_frame}, xval = 0)",
            "rpart",
            ["cp"],
            _cp,
            lambda problem, length: {"cp": _picks(_complexities(problem), length)},
            {"cp": -1},
            shares_seed=True,
        ),
        "rf": Method(
            "Random Forest",
            "randomForest(x = x, y = y)",
            "randomForest",
            ["mtry"],
            _mtry,
            lambda problem, length: {"mtry": _up_to(len(problem.x), length)},
        ),
        "nnet": Method(
            "Neural Network",
            f"nnet{on_frame})",
            "nnet",
            ["size", "decay"],
            lambda _, length: _crossed(size=1 + 2 * np.arange(length), decay=_decays(length)),
            lambda _, length: {"size": _up_to(20, length), "decay": _random_decays(length)},
            {"decay": -1},
        ),
        "multinom": Method(
            "Penalized Multinomial Regression",
            f"multinom{on_frame})",
            "nnet",
            ["decay"],
            lambda _, length: {"decay": _decays(length)},
            lambda _, length: {"decay": _random_decays(length)},
            {"decay": -1},
        ),
    }


def _plugin_method(kind: ModelKind, asked: Sequence[str]) -> Method:
    """`asked` names the columns of the user's grid, which may be any of the model's arguments."""

    def random(_: Problem, length: int) -> Mapping[str, Array]:
        return {name: _between(np.array(v, float), length) for name, v in kind.tuning.items()}

    return Method(
        kind.title[0].upper() + kind.title[1:],
        f"`{kind.name}`(.outcome ~ ., data = dat)",
        kind.package,
        asked or list(kind.tuning),
        lambda _, length: (
            _crossed(**{n: v[:length] for n, v in kind.tuning.items()}) if kind.tuning else {}
        ),
        random,
    )


def _between(values: Array, length: int) -> Array:
    """Draws from the range of the values: whole if they are, and by ratio if all are positive."""
    low, high = values.min(), values.max()
    if (values == values.round()).all():
        return _picks(np.arange(low, high + 1), length)
    shares = session_stream().uniform(length)
    return np.asarray(low * (high / low) ** shares if low > 0 else low + (high - low) * shares)


def find_method(name: str, problem: Problem, asked: Sequence[str]) -> Method:
    known = _caret_methods(problem.task)
    kinds = {kind.name: kind for kind in model_kinds() if "formula" in kind.capabilities}
    if name not in known and name not in kinds:
        near = closest(name, [*known, *kinds]) or {"nb": "naiveBayes"}.get(name)
        usable = [*known, *(n for n, kind in kinds.items() if problem.task in kind.tasks)]
        raise Unsupported(
            f'rlike\'s train() has no method "{name}".',
            hint=f'Try "{near}".' if near else f"It has {', '.join(dict.fromkeys(usable))}.",
        )
    if name in kinds and problem.task not in kinds[name].tasks:
        hint = "Make the outcome a factor." if problem.task == "regression" else None
        raise RError(f"wrong model type for {problem.task}", hint=hint)
    return known.get(name) or _plugin_method(kinds[name], asked)
