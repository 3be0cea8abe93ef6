"""The distributions that R names, with their parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rlike.library.stats.probability import continuous, discrete
from rlike.library.stats.probability.continuous import Distribution


class Family(NamedTuple):
    title: str
    make: Callable[..., Distribution]
    parameters: str
    """As R's signature spells them."""
    optional: tuple[str, ...] = ()
    """Those that `make` does without when the caller leaves them out."""

    @property
    def names(self) -> list[str]:
        return [parameter.split(" ")[0] for parameter in self.parameters.split(", ")]

    @property
    def defaults(self) -> dict[str, float | None]:
        """The parameters that `make` needs, each with its default if it has one."""
        pairs = (parameter.partition(" = ") for parameter in self.parameters.split(", "))
        return {n: float(x) if x else None for n, _, x in pairs if n not in self.optional}


_LOCATION_SCALE = "location = 0, scale = 1"
FAMILIES = {
    "norm": Family("normal", continuous.Normal, "mean = 0, sd = 1"),
    "unif": Family("uniform", continuous.Uniform, "min = 0, max = 1"),
    "exp": Family("exponential", continuous.Exponential, "rate = 1"),
    "t": Family("Student's t", continuous.student, "df, ncp", ("ncp",)),
    "chisq": Family("chi-squared", continuous.chi_squared, "df, ncp = 0"),
    "f": Family("F", continuous.fisher, "df1, df2, ncp", ("ncp",)),
    "gamma": Family(
        "gamma", continuous.Gamma, "shape, rate = 1, scale = 1/rate", ("rate", "scale")
    ),
    "beta": Family("beta", continuous.Beta, "shape1, shape2"),
    "logis": Family("logistic", continuous.Logistic, _LOCATION_SCALE),
    "cauchy": Family("Cauchy", continuous.Cauchy, _LOCATION_SCALE),
    "lnorm": Family("log-normal", continuous.LogNormal, "meanlog = 0, sdlog = 1"),
    "weibull": Family("Weibull", continuous.Weibull, "shape, scale = 1"),
    "binom": Family("binomial", discrete.Binomial, "size, prob"),
    "pois": Family("Poisson", discrete.Poisson, "lambda"),
    "geom": Family("geometric", discrete.Geometric, "prob"),
    "nbinom": Family(
        "negative binomial", discrete.NegativeBinomial, "size, prob, mu", ("prob", "mu")
    ),
    "hyper": Family("hypergeometric", discrete.Hypergeometric, "m, n, k"),
}
