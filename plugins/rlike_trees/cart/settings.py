"""What steers a tree: the limits of `rpart.control`, and the priors and losses of `parms`."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Context,
    Dots,
    Double,
    List,
    RError,
    Value,
    as_character,
    as_double,
    as_list,
    builtin,
    call,
    closest,
    listed,
    note,
    number,
    warn,
)

_LIMITS = [
    *("minsplit", "minbucket", "cp", "maxcompete", "maxsurrogate"),
    *("usesurrogate", "surrogatestyle", "maxdepth", "xval"),
]
_DEEPEST = 30
_LARGEST = 2**31 - 1
_OUT_OF_RANGE = (
    "The value of '{}' supplied was out of range, the default value of {} is used instead."
)


@builtin(
    "rpart.control(minsplit = 20L, minbucket = round(minsplit/3), cp = 0.01, maxcompete = 4L,"
    " maxsurrogate = 5L, usesurrogate = 2L, xval = 10L, surrogatestyle = 0L, maxdepth = 30L, ...)"
)
def rpart_control(
    minsplit: Value,
    minbucket: Value,
    cp: Value,
    maxcompete: Value,
    maxsurrogate: Value,
    usesurrogate: Value,
    xval: Value,
    surrogatestyle: Value,
    maxdepth: Value,
    context: Context,
) -> List:
    """The limits on a tree's growth.

    minsplit: the fewest rows in a node that may be split. minbucket: the fewest in a leaf.
    cp: a split must lower the relative error by this much. maxdepth: the root has depth 0.
    xval: the folds of the cross-validation; 0 for none.
    maxcompete, maxsurrogate: how many runners-up and stand-ins `summary` shows for a split.

    Example:
        rpart(Ownership ~ ., RidingMowers, control = rpart.control(minsplit = 4, maxdepth = 2))
    """
    if number(maxcompete) < 0:
        warn("The value of 'maxcompete' supplied is < 0; the value 0 was used instead")
        maxcompete = Double([0])
    if (as_double(xval).data < 0).any():
        warn("The value of 'xval' supplied is < 0; the value 0 was used instead")
        xval = Double([0])
    if number(maxdepth) > _DEEPEST:
        raise RError(f"Maximum depth is {_DEEPEST}")
    if number(maxdepth) < 1:
        raise RError("Maximum depth must be at least 1")
    if context.supplied("minbucket") and not context.supplied("minsplit"):
        minsplit = Double([3 * number(minbucket)])
    if not 0 <= number(usesurrogate) <= 2:
        warn(_OUT_OF_RANGE.format("usesurrogate", 2))
        usesurrogate = Double([2])
    if not 0 <= number(surrogatestyle) <= 1:
        warn(_OUT_OF_RANGE.format("surrogatestyle", 0))
        surrogatestyle = Double([0])
    given = [minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, surrogatestyle]
    return List.of([*given, maxdepth, xval], _LIMITS)


def chosen_limits(control: List | None, dots: Dots) -> List:
    """The limits in `rpart`'s `control` or, if there is none, those given to it one by one."""
    for name in filter(None, dots.names):
        if name not in _LIMITS:
            near = closest(name, [*_LIMITS, "method", "parms", "control", "weights"])
            hint = f"Did you mean '{near}'?" if near else f"The limits are {', '.join(_LIMITS)}."
            raise RError(f"Argument {name} not matched", hint=hint)
    if control is None:
        return as_list(call("rpart.control", dots))
    if not all(name in _LIMITS for name, _ in control.items()):
        hint = f"The limits are {', '.join(_LIMITS)}."
        raise RError("unkown named elements in 'control'", hint=hint)
    if overruled := list(filter(None, dots.names)):
        note(f"As in R, 'control' overrules {listed(overruled)}. Put all the limits inside it.")
    return as_list(call("rpart.control", Dots(control.tolist(), tuple(control.names or ()))))


class Control(NamedTuple):
    minsplit: int
    minbucket: int
    cp: float
    maxcompete: int
    maxsurrogate: int
    usesurrogate: int
    over_present: bool
    maxdepth: int
    cost: Array

    @classmethod
    def of(cls, limits: List, cost: Array) -> Control:
        numbers = {name: number(limits.get(name)) for name in _LIMITS}
        for name, value in numbers.items():
            if not np.isfinite(value):
                raise RError(f"'{name}' must be a number")
        whole = {name: int(min(max(value, 0), _LARGEST)) for name, value in numbers.items()}
        return cls(
            whole["minsplit"],
            max(whole["minbucket"], 1),
            numbers["cp"],
            whole["maxcompete"],
            whole["maxsurrogate"],
            whole["usesurrogate"],
            bool(whole["surrogatestyle"]),
            min(whole["maxdepth"], _DEEPEST),
            cost,
        )


class Outcome:
    """A numeric response: a node predicts its mean, and risks its sum of squares."""

    classes = 0
    entropy = False
    prior: Array = np.empty(0)
    split_weight: Array = np.empty(0)
    row_loss: Array = np.empty((0, 0))
    """The risk from one row of each class, by the class predicted."""

    def errors(self, y: Array, predicted: Array) -> Array:
        return np.asarray((y - predicted) ** 2)

    def parms(self) -> Value:
        return NULL


class ClassOutcome(Outcome):
    """Classes: a node predicts the one with the least expected loss."""

    def __init__(self, totals: Array, parms: List | None) -> None:
        given = _named_parms(parms)
        self.classes = len(totals)
        shares = totals / totals.sum()
        self.prior = _prior(given["prior"], self.classes) if "prior" in given else shares
        numbered = Double.from_array(shares, [str(k + 1) for k in range(self.classes)])
        self._stated_prior = given.get("prior", numbered)
        self.loss = _loss(given.get("loss"), self.classes)
        self.entropy = _is_entropy(given.get("split"))
        # Losses steer the splits through "altered priors": a costly class counts for more.
        altered = self.prior[:, None] * self.loss
        present = np.where(shares > 0, shares, np.inf)
        self.split_weight = altered.sum(axis=1) / (altered.ravel().cumsum()[-1] * present)
        self._row_weight = self.prior / present
        self.row_loss = np.ascontiguousarray(self.loss * self._row_weight[:, None])

    def errors(self, y: Array, predicted: Array) -> Array:
        # R's cross-validation reads the loss matrix with its rows and columns exchanged.
        actual = y.astype(np.intp)
        return np.asarray(self.loss[predicted.astype(np.intp), actual] * self._row_weight[actual])

    def parms(self) -> Value:
        split = 2.0 if self.entropy else 1.0
        loss = Double.from_array(self.loss)
        return List.named({"prior": self._stated_prior, "loss": loss, "split": split})


def _named_parms(parms: List | None) -> dict[str, Value]:
    if parms is not None and len(parms) and parms.names is None:
        raise RError("The parms list must have names", hint='Try list(split = "information").')
    given = {}
    for name, value in parms.items() if parms else []:
        fits = [full for full in ("prior", "loss", "split") if name and full.startswith(name)]
        if not fits:
            hint = "The components are prior, loss and split."
            raise RError(f"'parms' component not matched: {name}", hint=hint)
        if value is not NULL:
            given[fits[0]] = value
    return given


def _prior(value: Value, classes: int) -> Array:
    prior = as_double(value).data
    if not abs(prior.sum() - 1) < 1e-8:
        raise RError("Priors must sum to 1")
    if (prior < 0).any():
        raise RError("Priors must be >= 0")
    if len(prior) != classes:
        raise RError("Wrong length for priors", hint=f"Give one for each of the {classes} classes.")
    return prior


def _loss(value: Value | None, classes: int) -> Array:
    if value is None:
        return 1 - np.eye(classes)
    if len(value) != classes**2:
        hint = f"Give {classes} rows, the true classes, by {classes} columns, the predicted ones."
        raise RError("Wrong length for loss matrix", hint=hint)
    loss = as_double(value).data.reshape(classes, classes, order="F")
    if loss.diagonal().any():
        raise RError("Loss matrix must have zero on diagonals")
    if not (loss >= 0).all():
        raise RError("Loss matrix cannot have negative elements")
    if not loss.any(axis=1).all():
        raise RError("Loss matrix has a row of zeros")
    return loss


def _is_entropy(value: Value | None) -> bool:
    name = "gini" if value is None else " ".join(as_character(value).spelled())
    if not "gini".startswith(name) and not "information".startswith(name):
        raise RError("Invalid splitting rule", hint='Use "gini", or "information" for entropy.')
    return not "gini".startswith(name)
