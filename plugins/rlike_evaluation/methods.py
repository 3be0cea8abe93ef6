"""How `train` fits and tunes each kind of model.

Any plugin's model that takes a formula is a method under its own name, tuned over its `tuning`
values. caret's commonest methods also have its names, titles and default grids.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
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
    call,
    closest,
    current,
    evaluate,
    is_factor,
    model_kinds,
    number,
    parse_expression,
    session_stream,
    with_arguments,
    write,
)

OUTCOME = ".outcome"
_ON_FRAME = f"{OUTCOME} ~ ., data = dat"


class Problem(NamedTuple):
    x: List
    y: Vector

    @property
    def task(self) -> Literal["classification", "regression"]:
        return "classification" if is_factor(self.y) else "regression"


Search = Callable[[Problem, int], Mapping[str, Array]]
"""From the data and `tuneLength` to the candidates: a column for each parameter."""


Settings = Mapping[str, Value]

_STAND_INS = {
    "nb": "naive_bayes",
    "kknn": "knn",
    "ranger": "rf",
    "treebag": "rf",
    **dict.fromkeys(["leapBackward", "leapForward", "leapSeq"], "lmStepAIC"),
}
"""For methods that caret has and rlike lacks."""
_STEPWISE_CALL = Call(Call("::", [Symbol("MASS"), Symbol("stepAIC")]), [Symbol("model")])
_STEPWISE_ARGUMENTS = ("scope", "scale", "direction", "trace", "steps", "k")


class Method(NamedTuple):
    title: str
    package: str
    code: str
    """The call that fits it, on `dat`, or on `x` and `y`."""
    parameters: Sequence[str] = ()
    grid: Search = lambda _problem, _length: {}
    random: Search | None = None
    simplest_is_largest: Collection[str] = ()
    """The parameters whose large values make a simpler model, which wins a tie."""
    arguments: Callable[[Settings], Settings] = lambda settings: settings
    """From a candidate to what the call is given."""
    placeholder: Mapping[str, bool | str] = MappingProxyType({"parameter": "none"})
    """What caret's tables show for a method with nothing to tune."""
    shares_seed: bool = False
    """caret fits one model for all candidates, and so draws one seed."""
    is_stepwise: bool = False
    has_out_of_bag: bool = False
    """Its `predicted` holds each row's prediction by the trees that did not see it."""
    takes_other_grids: bool = False
    """A grid that is not caret's, such as one of `hidden`, then names the model's arguments."""

    @property
    def columns(self) -> list[str]:
        """Those of its grid."""
        return list(self.parameters or self.placeholder)

    def fit(self, problem: Problem, candidate: Settings, dots: Dots) -> List:
        code = parse_expression(self.code)
        assert isinstance(code, Call) and code.name
        data = {"dat": problem.x.updated({OUTCOME: problem.y}), "x": problem.x, "y": problem.y}
        variables = List.named({code.name: call("::", self.package, code.name), **data})
        scope = Environment.from_list(variables, current().globals)
        tuned = self.arguments({name: candidate[name] for name in self.parameters})
        extra = {name: value for name, value in dots.items() if name}
        if isinstance(control := extra.get("control"), List):  # which would override the rest
            extra["control"] = control.updated({n: x for n, x in tuned.items() if control.get(n)})
        given = {name: _shown(name, value, scope) for name, value in extra.items()}
        steps = {n: given.pop(n) for n in _STEPWISE_ARGUMENTS if self.is_stepwise and n in given}
        scope.set("model", model := evaluate(with_arguments(code, {**given, **tuned}), scope))
        if self.is_stepwise:
            model = evaluate(with_arguments(_STEPWISE_CALL, steps), scope)
        return as_list(model)


def _shown(name: str, value: Value, scope: Environment) -> Value:
    """An argument as the model's call will print it: a single value, or else its name."""
    if isinstance(value, Atomic) and len(value) == 1:
        return value
    scope.set(name, value)
    return Symbol(name)


def _crossed(**values: Sequence[float] | Array) -> dict[str, Array]:
    """Every combination, with the last name varying fastest."""
    columns = zip(*product(*values.values()), strict=True)
    return dict(zip(values, map(np.array, columns), strict=True))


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


def _pruning_table(problem: Problem, arguments: str = "") -> Array:
    """A tree's `cptable`, whose first two columns are the complexity and the number of splits."""
    tree = Method("", "rpart", f"rpart({_ON_FRAME}{arguments})").fit(problem, {}, Dots([], ()))
    return tree.field("cptable", Double).array


def _complexities(problem: Problem) -> Array:
    return _pruning_table(problem, ", cp = 0")[:, 0]


def _cp(problem: Problem, length: int) -> Mapping[str, Array]:
    steps = _complexities(problem)
    if len(steps) < length:
        return {"cp": np.linspace(steps.min(), steps.max(), length)}
    return {"cp": steps[:length]}


def _tree_sizes(problem: Problem) -> Array:
    splits = _pruning_table(problem)[1:, 1]
    return splits if len(splits) else np.ones(1)


def _depths(problem: Problem, length: int) -> Mapping[str, Array]:
    depths = _tree_sizes(problem)
    if len(depths) < length:
        write(
            f"note: only {len(depths)} possible values of the max tree depth from the initial"
            f" fit.\n Truncating the grid to {len(depths)} .\n\n"
        )
    return {"maxdepth": depths[:length]}


def _odd_numbers(first: int, length: int) -> Array:
    return first + 2.0 * np.arange(length)


def _hidden_layers(candidate: Settings) -> Settings:
    return {"hidden": Double([size for size in map(number, candidate.values()) if size > 0])}


def _picks(values: Array, length: int) -> Array:
    return np.asarray(values[session_stream().sample(len(values), length, True)])


def _up_to(top: int, length: int) -> Array:
    return _picks(np.arange(1.0, max(top, 1) + 1), length)


def _random_decays(length: int) -> Array:
    return np.asarray(10 ** (-5 + 6 * session_stream().uniform(length)))


def _caret_methods(task: str) -> dict[str, Method]:
    classifies = task == "classification"
    lm = Method("Linear Regression", "stats", f"lm({_ON_FRAME})")
    family = "binomial" if classifies else "gaussian"
    glm = Method("Generalized Linear Model", "stats", f"glm({_ON_FRAME}, family = {family})")
    tree = Method("CART", "rpart", f"rpart({_ON_FRAME}, xval = 0)", shares_seed=True)
    return {
        "lm": lm._replace(placeholder={"intercept": True}),
        "lmStepAIC": lm._replace(title=f"{lm.title} with Stepwise Selection", is_stepwise=True),
        "glm": glm,
        "glmStepAIC": glm._replace(
            title=f"{glm.title} with Stepwise Feature Selection", is_stepwise=True
        ),
        "lda": Method("Linear Discriminant Analysis", "MASS", "lda(x, grouping = y)"),
        "qda": Method("Quadratic Discriminant Analysis", "MASS", "qda(x, grouping = y)"),
        "knn": _NEIGHBOURS if classifies else _NEIGHBOURS._replace(code="knnreg(x, y)"),
        "rpart": tree._replace(
            parameters=["cp"],
            grid=_cp,
            random=lambda problem, length: {"cp": _picks(_complexities(problem), length)},
            simplest_is_largest=["cp"],
        ),
        "rpart2": tree._replace(
            parameters=["maxdepth"],
            grid=_depths,
            random=lambda problem, length: {"maxdepth": _picks(_tree_sizes(problem), length)},
        ),
        "rf": _FOREST,
        "nnet": _NNET,
        "multinom": _MULTINOM,
        "neuralnet": _NEURALNET,
        "naive_bayes": _NAIVE_BAYES,
    }


_NEIGHBOURS = Method(
    "k-Nearest Neighbors",
    "caret",
    "knn3(x, y)",
    parameters=["k"],
    grid=lambda _, length: {"k": _odd_numbers(5, length)},
    random=lambda problem, length: {"k": _up_to(len(problem.y) // 3, length)},
    simplest_is_largest=["k"],
)
_FOREST = Method(
    "Random Forest",
    "randomForest",
    "randomForest(x = x, y = y)",
    parameters=["mtry"],
    grid=_mtry,
    random=lambda problem, length: {"mtry": _up_to(len(problem.x), length)},
    has_out_of_bag=True,
)
_NNET = Method(
    "Neural Network",
    "nnet",
    f"nnet({_ON_FRAME})",
    parameters=["size", "decay"],
    grid=lambda _, length: _crossed(size=_odd_numbers(1, length), decay=_decays(length)),
    random=lambda _, length: {"size": _up_to(20, length), "decay": _random_decays(length)},
    simplest_is_largest=["decay"],
)
_MULTINOM = Method(
    "Penalized Multinomial Regression",
    "nnet",
    f"multinom({_ON_FRAME})",
    parameters=["decay"],
    grid=lambda _, length: {"decay": _decays(length)},
    random=lambda _, length: {"decay": _random_decays(length)},
    simplest_is_largest=["decay"],
)
_NEURALNET = Method(
    "Neural Network",
    "neuralnet",
    f"neuralnet({_ON_FRAME})",
    parameters=["layer1", "layer2", "layer3"],
    grid=lambda _, length: _crossed(layer1=_odd_numbers(1, length), layer2=[0], layer3=[0]),
    random=lambda _, length: _crossed(layer1=_up_to(20, length), layer2=[0], layer3=[0]),
    arguments=_hidden_layers,
    takes_other_grids=True,
)
_NAIVE_BAYES = Method(
    "Naive Bayes",
    "naivebayes",
    "naive_bayes(x, y)",
    parameters=["laplace", "usekernel", "adjust"],
    grid=lambda _problem, _length: _crossed(usekernel=[True, False], laplace=[0.0], adjust=[1.0]),
    takes_other_grids=True,
)


def _plugin_method(kind: ModelKind, asked: Sequence[str]) -> Method:
    """`asked` names the columns of the user's grid, which may be any of the model's arguments."""

    def grid(_: Problem, length: int) -> Mapping[str, Array]:
        return _crossed(**{name: values[:length] for name, values in kind.tuning.items()})

    def random(_: Problem, length: int) -> Mapping[str, Array]:
        return {name: _between(np.array(v, float), length) for name, v in kind.tuning.items()}

    title, code = kind.title[0].upper() + kind.title[1:], f"`{kind.name}`({_ON_FRAME})"
    return Method(title, kind.package, code, asked or list(kind.tuning), grid, random)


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
        near = _STAND_INS.get(name) or closest(name, [*known, *kinds])
        usable = [*known, *(n for n, kind in kinds.items() if problem.task in kind.tasks)]
        raise Unsupported(
            f'rlike\'s train() has no method "{name}".',
            hint=f'Try "{near}".' if near else f"It has {', '.join(dict.fromkeys(usable))}.",
        )
    if name in kinds and problem.task not in kinds[name].tasks:
        hint = "Make the outcome a factor." if problem.task == "regression" else None
        raise RError(f"wrong model type for {problem.task}", hint=hint)
    method = known.get(name)
    if method is None or method.takes_other_grids and asked and {*asked} != {*method.parameters}:
        return _plugin_method(kinds[name], asked)
    return method
