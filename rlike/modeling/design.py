"""The design matrix, and the record of how it was made, which encodes new data alike."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from rlike.modeling.contrasts import (
    checked_contrast,
    contrast_matrix,
    contrast_of,
    require_two_levels,
)
from rlike.modeling.formulas import code_label, free_names
from rlike.modeling.frames import ModelFrame
from rlike.modeling.new_data import new_frame
from rlike.modeling.terms import Terms
from rlike.modeling.variables import scope_of
from rlike.runtime import evaluate
from rlike.values import (
    NA_REAL,
    NULL,
    Array,
    Character,
    Double,
    Integer,
    List,
    Logical,
    RError,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_list,
    codes_of,
    is_text,
    levels_of,
    make_factor,
    warn,
)
from rlike.values.memory import require_memory

INTERCEPT = "(Intercept)"


class Encoding(NamedTuple):
    """How the training data became numbers. Put `components()` in the fitted model."""

    terms: Terms
    xlevels: Mapping[str, Sequence[str]]
    """The levels of each factor or text predictor."""
    contrasts: Mapping[str, Value]

    @classmethod
    def of_frame(cls, frame: ModelFrame) -> Encoding:
        """For a model, such as a tree, that reads `frame.predictors` and needs no matrix."""
        return _encoding(frame, _factors(frame), {})

    @classmethod
    def of_model(cls, model: List) -> Encoding:
        xlevels, contrasts = (as_list(model.get(n) or NULL) for n in ("xlevels", "contrasts"))
        levels = {name: as_character(labels).tolist() for name, labels in xlevels.items()}
        return cls(Terms.from_r(model.get("terms") or NULL), levels, dict(contrasts.items()))

    def components(self) -> dict[str, Value]:
        """The `terms`, `xlevels` and `contrasts` from which `of_model` recovers this."""
        xlevels = List.named({name: Character(levels) for name, levels in self.xlevels.items()})
        contrasts = {"contrasts": List.named(self.contrasts)} if self.contrasts else {}
        return {**contrasts, "xlevels": xlevels, "terms": self.terms.to_r()}

    def frame(
        self, newdata: Value, *, offset: Value | None = None, na_action: Value | str = "na.pass"
    ) -> ModelFrame:
        """The predictors of new rows, found by name, and with the training levels.

        `offset` is the code of the model's `offset` argument.
        """
        return new_frame(self.terms, self.xlevels, newdata, offset, na_action)

    def response_in(self, newdata: List) -> Value | None:
        """The response of new rows, if they have the columns for it."""
        response = self.terms.response
        if response is None or not set(free_names(response)) <= set(newdata.names or ()):
            return None
        return evaluate(response, scope_of(newdata, self.terms.env))

    def design(self, frame: ModelFrame) -> Design:
        return design_matrix(frame, self.contrasts)

    def encode(self, newdata: Value) -> Design:
        """The design matrix of new rows. A missing value gives NA, and its row stays."""
        return self.design(self.frame(newdata))


class Design(NamedTuple):
    x: Array
    """A row for each observation, in column-major order."""
    columns: list[str]
    assign: list[int]
    """The term behind each column, counted from 1; the intercept's is 0."""
    rows: Character
    encoding: Encoding

    def without_intercept(self) -> Design:
        """Drop the column of ones, while each factor still lacks its first level."""
        start = int(self.encoding.terms.intercept)
        return self._replace(
            x=self.x[:, start:], columns=self.columns[start:], assign=self.assign[start:]
        )

    def to_r(self) -> Double:
        matrix = Double.from_array(self.x).with_dimnames(self.rows, self.columns)
        contrasts = List.named(self.encoding.contrasts) if self.encoding.contrasts else None
        return matrix.with_attr("assign", Integer(self.assign)).with_attr("contrasts", contrasts)


class _Block(NamedTuple):
    """The columns that one variable brings to a term."""

    labels: list[str]
    column: Callable[[int], Array]


def design_matrix(frame: ModelFrame, contrasts: Mapping[str, Value] | List | None = None) -> Design:
    """As `model.matrix`. `contrasts` overrides the coding of the factors that it names."""
    factors = _factors(frame)
    encoding = _encoding(frame, factors, _chosen_contrasts(frame, factors, contrasts or {}))
    columns, assign = ([INTERCEPT], [0]) if frame.terms.intercept else ([], [])
    recipes: list[list[tuple[_Block, int]]] = [[] for _ in columns]
    for number, blocks in enumerate(_term_blocks(frame, factors, encoding.contrasts), start=1):
        # The first variable of an interaction varies fastest.
        for picks in product(*(range(len(block.labels)) for block in reversed(blocks))):
            recipes.append(list(zip(blocks, reversed(picks), strict=True)))
            columns.append(":".join(block.labels[j] for block, j in recipes[-1]))
            assign.append(number)
    hint = f"The model has {len(columns)} columns. Is one of its predictors an ID or a name?"
    require_memory(frame.size * len(columns), hint=hint)
    x = np.empty((frame.size, len(columns)), order="F")
    for target, recipe in zip(x.T, recipes, strict=True):
        target[:] = recipe[0][0].column(recipe[0][1]) if recipe else 1
        for block, j in recipe[1:]:
            target *= block.column(j)
    return Design(x, columns, assign, frame.rows, encoding)


def _factors(frame: ModelFrame) -> dict[str, Integer]:
    """The predictors that are factors, text or logical, all as factors."""
    factors = {}
    for name, column in frame.predictors.items():
        if isinstance(column, Logical) and not column.dim:
            factors[name] = make_factor(column.data.astype(np.int64), ["FALSE", "TRUE"])
        elif is_text(column):
            factors[name] = as_factor(column)
    return factors


def _encoding(
    frame: ModelFrame, factors: Mapping[str, Vector], contrasts: Mapping[str, Value]
) -> Encoding:
    named = [name for name in factors if not isinstance(frame.columns[name], Logical)]
    return Encoding(frame.terms, {name: levels_of(factors[name]) for name in named}, contrasts)


def _chosen_contrasts(
    frame: ModelFrame, factors: Mapping[str, Vector], asked: Mapping[str, Value] | List
) -> dict[str, Value]:
    for name, factor in factors.items():
        require_two_levels(levels_of(factor), name)
    chosen = {name: contrast_of(factor) for name, factor in factors.items()}
    for name, contrast in asked.items():
        if name in factors:
            chosen[name] = checked_contrast(factors[name], contrast, _width(contrast))
        elif not name:
            raise RError("invalid 'contrasts.arg' argument", hint='Write list(g = "contr.sum").')
        elif name not in frame.columns:
            warn(f"variable '{name}' is absent, its contrast will be ignored")
        elif name in frame.predictors:
            raise RError("contrasts apply only to factors", hint=f"{name} is numeric.")
    return chosen


def _width(contrast: Value) -> int | None:
    return contrast.dim[-1] if isinstance(contrast, Vector) and contrast.dim else None


def _term_blocks(
    frame: ModelFrame, factors: Mapping[str, Vector], contrasts: Mapping[str, Value]
) -> list[list[_Block]]:
    terms, names = frame.terms, frame.terms.names
    result: list[list[_Block]] = []
    for term, flags in zip(terms.terms, terms.coding(factors), strict=True):
        blocks = []
        for variable, contrasted in zip(term, flags, strict=True):
            name, label = names[variable], code_label(terms.variables[variable])
            if name not in factors:
                blocks.append(_numeric_block(label, frame.columns[name]))
                continue
            contrast = contrasts[name] if contrasted else None
            blocks.append(_factor_block(label, factors[name], contrast))
        if term == (0,) and terms.response is not None:
            warn("the response appeared on the right-hand side and was dropped")
            warn(f"problem with term {len(result) + 1} in model.matrix: no columns are assigned")
            blocks = [blocks[0]._replace(labels=[])]
        result.append(blocks)
    return result


def _numeric_block(label: str, variable: Vector) -> _Block:
    numbers = as_double(variable)
    if not numbers.is_matrix or numbers.array.shape[1] == 1:
        return _Block([label], lambda _: numbers.data)
    return _Block(_column_labels(label, numbers), lambda j: numbers.array[:, j])


def _factor_block(label: str, factor: Vector, contrast: Value | None) -> _Block:
    levels, codes = levels_of(factor), codes_of(factor)
    if contrast is None:
        matrix = Double.from_array(np.eye(len(levels)), levels, levels)
    else:
        matrix = contrast_matrix(contrast, levels)
    table = np.vstack([matrix.array, np.full(matrix.array.shape[1], NA_REAL)])  # for code -1
    return _Block(_column_labels(label, matrix), lambda j: table[:, j].take(codes))


def _column_labels(label: str, matrix: Vector) -> list[str]:
    named = matrix.axis_labels(1)
    suffixes = named.tolist() if named else range(1, matrix.array.shape[1] + 1)
    return [f"{label}{'NA' if suffix is None else suffix}" for suffix in suffixes]
