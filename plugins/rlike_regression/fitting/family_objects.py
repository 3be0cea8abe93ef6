"""Families as R sees them: `binomial(logit)` is a list of names and functions."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from rlike.plugin.api import (
    NA_REAL,
    Builtin,
    Character,
    Double,
    Environment,
    Function,
    Invisible,
    List,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    as_double,
    as_function,
    builtin,
    call,
    closest,
    deparse_line,
    name_of,
    write,
)
from rlike_regression.fitting.families import FAMILY_VARIANCES, VARIANCES, Family, Outcome
from rlike_regression.fitting.links import LINKS, Elementwise, Link, power_link

_BINOMIAL_LINKS = ("logit", "probit")
_USUAL_LINKS = {
    "binomial": ("logit", "Yes-or-no outcomes: `binomial(logit)` or `binomial(probit)`."),
    "quasibinomial": ("logit", "Proportions that vary more than a binomial allows."),
    "poisson": ("log", "Counts."),
    "quasipoisson": ("log", "Counts that vary more than a Poisson allows."),
    "gaussian": ("identity", "Normal errors, as in `lm`."),
    "Gamma": ("inverse", "Positive amounts whose spread grows with their mean."),
    "inverse.gaussian": ("1/mu^2", "Positive amounts with a long right tail."),
}


def family_object(given: Promise, env: Environment) -> List:
    """What `family =` may be: `binomial(probit)`, `binomial` or "binomial"."""
    written = name_of(given.expr)
    if written in _BINOMIAL_LINKS and given.result is None and given.env.owner(written) is None:
        raise RError(f"object '{written}' not found", hint=f"Write family = binomial({written}).")
    family = given.value()
    if isinstance(family, Character) and len(family) == 1:
        name = str(family.data[0])
        near = f"binomial({name})" if name in _BINOMIAL_LINKS else closest(name, FAMILY_VARIANCES)
        if near and env.owner(name) is None:
            message = f"object '{name}' of mode 'function' was not found"
            raise RError(message, hint=f"Did you mean family = {near}?")
        family = as_function(family, env)
    if isinstance(family, Function):
        family = call(family)
    if not isinstance(family, List) or family.get("family") is None:
        hint = "The second argument of glm is the family, such as binomial. Name the table: data =."
        raise RError("'family' not recognized", hint=hint)
    return family


def family_from(described: List) -> Family:
    name = _text(described, "family")
    variance = VARIANCES.get(_text(described, "varfun")) or FAMILY_VARIANCES.get(name)
    if variance is None:
        raise Unsupported(f"rlike cannot fit the family '{name}'")
    return Family(name, variance, _link_from(described, _text(described, "link")))


def _text(described: List, name: str) -> str:
    found = described.get(name)
    return str(found.data[0]) if isinstance(found, Character) and len(found) else ""


def _link_from(described: List, name: str) -> Link:
    """One of ours by its name, or else the user's own functions."""

    def borrowed(component: str) -> Elementwise:
        function = described.field(component, Function)
        return lambda x: np.broadcast_to(as_double(call(function, Double(x))).data, x.shape)

    if name in LINKS:
        return LINKS[name]
    apply, inverse, slope, accepts = map(borrowed, ("linkfun", "linkinv", "mu.eta", "valideta"))
    return Link(
        name, apply, lambda eta: (inverse(eta), slope(eta)), lambda eta: bool(accepts(eta).all())
    )


def _elementwise(usage: str, function: Elementwise) -> Builtin:
    def of_mu(mu: Double) -> Double:
        with np.errstate(all="ignore"):
            return Double(function(mu.data), mu.attrs)

    def of_eta(eta: Double) -> Double:
        return of_mu(eta)

    return Builtin(usage, of_mu if usage.endswith("(mu)") else of_eta)


def _link_functions(link: Link) -> dict[str, Value]:
    def valideta(eta: Double) -> bool:
        return link.accepts(eta.data)

    return {
        "linkfun": _elementwise("linkfun(mu)", link.apply),
        "linkinv": _elementwise("linkinv(eta)", link.inverse),
        "mu.eta": _elementwise("mu.eta(eta)", link.slope),
        "valideta": Builtin("valideta(eta)", valideta),
    }


@lru_cache(maxsize=32)
def _described(family: Family) -> List:
    def dev_resids(y: Double, mu: Double, wt: Double) -> Double:
        shares, means, weights = np.broadcast_arrays(y.data, mu.data, wt.data)
        return Double(family.deviances(Outcome(shares, weights), means), y.attrs)

    def aic(y: Double, n: Double, mu: Double, wt: Double, dev: float) -> float:
        return family.aic(Outcome(y.data, wt.data, n.data), mu.data, dev)

    def validmu(mu: Double) -> bool:
        return family.variance.accepts(mu.data)

    link = _link_functions(family.link)
    parts = {
        "family": family.name,
        "link": family.link.name,
        "linkfun": link["linkfun"],
        "linkinv": link["linkinv"],
        "variance": _elementwise("variance(mu)", family.variance.of_mean),
        "dev.resids": Builtin("dev.resids(y, mu, wt)", dev_resids),
        "aic": Builtin("aic(y, n, mu, wt, dev)", aic),
        "mu.eta": link["mu.eta"],
        "validmu": Builtin("validmu(mu)", validmu),
        "valideta": link["valideta"],
        **({"varfun": family.variance.name} if family.name == "quasi" else {}),
        "dispersion": NA_REAL if family.has_dispersion else 1.0,
    }
    return List.named(parts).with_class("family")


def _written_name(argument: Promise, known: Collection[str]) -> str | Value:
    """A name that needs no quotes, as in `binomial(probit)`, or else the argument's value."""
    written = name_of(argument.expr) or deparse_line(argument.expr).replace(" ", "")
    if written in known:
        return written
    unknown = isinstance(argument.expr, Symbol) and argument.env.owner(written) is None
    if unknown and argument.result is None and (near := closest(written, known)):
        raise RError(f"object '{written}' not found", hint=f"Did you mean {near}?")
    value = argument.value()
    return str(value.data[0]) if isinstance(value, Character) and len(value) == 1 else value


def _chosen_link(link: Promise) -> Link:
    chosen = _written_name(link, LINKS)
    if isinstance(chosen, List) and chosen.inherits("link-glm"):
        return _link_from(chosen, _text(chosen, "name"))
    return _named_link(chosen if isinstance(chosen, str) else deparse_line(link.expr))


def _named_link(name: str) -> Link:
    if name not in LINKS:
        raise RError(f"‘{name}’ link not recognised", hint=f"The links are {', '.join(LINKS)}.")
    return LINKS[name]


def _declare_family(name: str, usual_link: str, doc: str) -> None:
    @builtin(f'{name}(link = "{usual_link}")', doc=f"A family for `glm`. {doc}")
    def make(link: Promise) -> List:
        return _described(Family(name, FAMILY_VARIANCES[name], _chosen_link(link)))


for _name, (_link, _doc) in _USUAL_LINKS.items():
    _declare_family(_name, _link, _doc)


@builtin('quasi(link = "identity", variance = "constant")')
def quasi(link: Promise, variance: Promise) -> List:
    """A family for `glm` that says only how the variance depends on the mean."""
    name = _written_name(variance, VARIANCES)
    if not isinstance(name, str) or name not in VARIANCES:
        shown = name if isinstance(name, str) else deparse_line(variance.expr)
        raise RError(
            f"'variance' \"{shown}\" is invalid: possible values are"
            ' "mu(1-mu)", "mu", "mu^2", "mu^3" and "constant"'
        )
    return _described(Family("quasi", VARIANCES[name], _chosen_link(link)))


def _link_object(link: Link) -> List:
    return List.named({**_link_functions(link), "name": link.name}).with_class("link-glm")


@builtin("make.link(link)")
def make_link(link: str) -> List:
    """A link function with its inverse and derivative.

    Example:
        make.link("logit")$linkinv(1.5)
        coef(glm(carb ~ hp, poisson(), mtcars))
        families <- list(gaussian(), Gamma(), inverse.gaussian(), quasibinomial(), quasipoisson())
        sapply(families, function(family) family$link)
        quasi(link = power(0.5))
    """
    return _link_object(_named_link(link))


@builtin("power(lambda = 1)")
def power(lambda_: float) -> List:
    """The link that raises the mean to a power."""
    usual = LINKS["log"] if lambda_ <= 0 else LINKS["identity"] if lambda_ == 1 else None
    return _link_object(usual or power_link(lambda_))


@builtin("print.family(x, ...)")
def print_family(x: List) -> Invisible:
    """Show a family and its link."""
    write(f"\nFamily: {_text(x, 'family')} \nLink function: {_text(x, 'link')} \n\n")
    return Invisible(x)
