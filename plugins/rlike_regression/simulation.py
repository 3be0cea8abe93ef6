"""`simulate`: new responses drawn from a fitted regression."""

from __future__ import annotations

from rlike.plugin.api import (
    Double,
    List,
    RError,
    Unsupported,
    Value,
    as_character,
    as_double,
    builtin,
    call,
    generic,
    make_frame,
    require_memory,
)


@generic("simulate(object, nsim = 1, seed = NULL, ...)")
def simulate() -> None:
    """Draw new responses from a fitted model."""


@builtin("simulate.lm(object, nsim = 1, seed = NULL, ...)")
def simulate_lm(object_: List, nsim: int, seed: int | None) -> Value:
    """A data frame with nsim columns, each a new set of responses for the same rows.

    Example:
        head(simulate(lm(dist ~ speed, cars), nsim = 2), 3)
    """
    if nsim < 1:
        raise RError("'nsim' must be at least 1")
    if seed is not None:
        call("set.seed", seed)
    means = object_.field("fitted.values", Double)
    require_memory(nsim * len(means))
    draws = {f"sim_{i + 1}": _draw(object_, means.bare()) for i in range(nsim)}
    return make_frame(draws, means.names_vector)


def _draw(model: List, means: Double) -> Value:
    family = as_character(call("$", call("family", model), "family")).data[0]
    weights = as_double(model.get("prior.weights") or model.get("weights") or Double([1]))
    if family == "gaussian":
        spread = as_double(call("sigma", model)).data / weights.data**0.5
        return call("rnorm", len(means), means, Double(spread))
    if family == "poisson":
        return call("rpois", len(means), means)
    if family == "binomial" and (weights.data == 1).all():
        return as_double(call("rbinom", len(means), 1, means))
    raise Unsupported("rlike can simulate only normal, Poisson and yes-or-no responses")
