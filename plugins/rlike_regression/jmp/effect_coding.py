"""JMP's coding of factors: the effects of the levels sum to zero, and the last is left out."""

from __future__ import annotations

import re
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import Array, Character, Design, design_matrix
from rlike_regression.estimates import Estimates, Trial
from rlike_regression.model import Regression


class _Coding(NamedTuple):
    """How one variable's effects follow from its coefficients."""

    labels: list[str]
    weights: Array


class EffectCoded:
    """The same fit as a model's, with other coefficients."""

    def __init__(self, model: Regression) -> None:
        self.model = model
        summed = dict.fromkeys(model.encoding.contrasts, Character(["contr.sum"]))
        self.design: Design = design_matrix(model.frame, summed)
        self._estimates = Trial.of(model, self.design.x).estimates

    def estimates(self, expanded: bool) -> tuple[list[str], Estimates]:
        """With their labels. If `expanded`, the omitted levels are there too."""
        terms = self.design.encoding.terms
        codings = [_Coding(["Intercept"], np.eye(1))] * terms.intercept
        names, factors = terms.names, self.model.encoding.contrasts
        for term, flags in zip(terms.terms, terms.coding(factors), strict=True):
            parts = zip(term, flags, strict=True)
            codings.append(_crossed([self._coding(names[i], flag, expanded) for i, flag in parts]))
        labels = [label for coding in codings for label in coding.labels]
        weights = np.zeros((len(labels), len(self.design.columns)))
        row = column = 0
        for _, block in codings:
            weights[row : row + block.shape[0], column : column + block.shape[1]] = block
            row, column = row + block.shape[0], column + block.shape[1]
        return labels, self._estimates.combined(weights)

    def _coding(self, name: str, contrasted: bool, expanded: bool) -> _Coding:
        encoding = self.model.encoding
        if name not in encoding.contrasts:
            width = (self.model.frame.columns[name].dim or (1,))[-1]
            labels = [name] if width == 1 else [f"{name}{j + 1}" for j in range(width)]
            return _Coding(labels, np.eye(width))
        levels = encoding.xlevels.get(name, ["FALSE", "TRUE"])
        labels = [f"{plain_name(name)}[{level}]" for level in levels]
        weights = np.eye(len(levels) - contrasted)
        if contrasted and expanded:
            weights = np.vstack([weights, -np.ones(len(weights))])
        return _Coding(labels[: len(weights)], weights)


def plain_name(name: str) -> str:
    """`factor(Doors)` is `Doors`, as a nominal column would be."""
    return re.sub(r"^(?:as\.)?factor\(([\w.]+)\)$", r"\1", name)


def _crossed(parts: list[_Coding]) -> _Coding:
    """In a design matrix an interaction's first variable varies fastest, and in JMP its last."""
    labels = ["*".join(picks) for picks in product(*(part.labels for part in parts))]
    weights = reduce(np.kron, [part.weights for part in parts])
    widths = [part.weights.shape[1] for part in parts]
    return _Coding(labels, weights[:, np.arange(weights.shape[1]).reshape(widths).ravel("F")])
