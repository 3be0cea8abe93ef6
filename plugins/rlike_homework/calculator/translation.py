"""From the R code of a formula's variable, such as `log(income + 1)`, to an expression."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from rlike.plugin.api import (
    Array,
    Atomic,
    Call,
    Character,
    Environment,
    Symbol,
    Unsupported,
    Value,
    as_double,
    as_list,
    evaluate,
    unfactor,
    walk,
)
from rlike_homework.calculator.expressions import Constant, Expression, Operation, added, equal
from rlike_homework.subject import column_in

_TRANSPARENT = ("(", "{", "+", "I", "offset", "return", "as.numeric", "as.double")
_ARITHMETIC: Mapping[str, Callable[[Expression, Expression], Expression]] = {
    "+": Expression.__add__,
    "-": Expression.__sub__,
    "*": Expression.__mul__,
    "/": Expression.__truediv__,
    "^": Expression.__pow__,
}
# A test gives 1 or 0, because to Excel TRUE is greater than every number.
_FUNCTIONS: Mapping[tuple[str, int], tuple[str, Callable[..., Array]]] = {
    ("-", 1): ("(-({0}))", np.negative),
    ("!", 1): ("IF({0}=0,1,0)", np.logical_not),
    ("&", 2): ("IF(AND({0}<>0,{1}<>0),1,0)", np.logical_and),
    ("|", 2): ("IF(OR({0}<>0,{1}<>0),1,0)", np.logical_or),
    ("<", 2): ("IF({0}<{1},1,0)", np.less),
    ("<=", 2): ("IF({0}<={1},1,0)", np.less_equal),
    (">", 2): ("IF({0}>{1},1,0)", np.greater),
    (">=", 2): ("IF({0}>={1},1,0)", np.greater_equal),
    ("%%", 2): ("MOD({0},{1})", np.mod),
    ("%/%", 2): ("INT(({0})/({1}))", np.floor_divide),
    ("abs", 1): ("ABS({0})", np.abs),
    ("as.integer", 1): ("TRUNC({0})", np.trunc),
    ("ceiling", 1): ("(-INT(-({0})))", np.ceil),
    ("cos", 1): ("COS({0})", np.cos),
    ("exp", 1): ("EXP({0})", np.exp),
    ("floor", 1): ("INT({0})", np.floor),
    ("ifelse", 3): ("IF({0}<>0,{1},{2})", np.where),
    ("log", 1): ("LN({0})", np.log),
    ("log", 2): ("LOG({0},{1})", lambda x, base: np.log(x) / np.log(base)),
    ("log10", 1): ("LOG10({0})", np.log10),
    ("log1p", 1): ("LN(1+({0}))", np.log1p),
    ("log2", 1): ("LOG({0},2)", np.log2),
    ("pmax", 2): ("MAX({0},{1})", np.maximum),
    ("pmin", 2): ("MIN({0},{1})", np.minimum),
    ("sign", 1): ("SIGN({0})", np.sign),
    ("sin", 1): ("SIN({0})", np.sin),
    ("sqrt", 1): ("SQRT({0})", np.sqrt),
    ("tanh", 1): ("TANH({0})", np.tanh),
}


class Untranslatable(Exception):
    """Whoever catches this knows which term to name."""


def refusal(what: str) -> Unsupported:
    return Unsupported(
        f"{what} cannot be written as an Excel formula",
        hint="Compute it as a column of the data, and fit the model with that column.",
    )


def function(name: str, *operands: Expression | float) -> Expression:
    """An R function of numbers."""
    if (name, len(operands)) not in _FUNCTIONS:
        raise Untranslatable
    return Operation(*_FUNCTIONS[name, len(operands)], *operands)


class Translator:
    def __init__(self, inputs: Mapping[str, Expression], env: Environment) -> None:
        self._inputs = inputs
        self._env = env

    def columns(self, code: Value) -> list[Expression]:
        """The numbers that a variable brings to the design matrix. Only `poly` brings several."""
        if isinstance(code, Call) and code.name == "poly":
            return self._polynomial(code)
        return [self.number(code)]

    def number(self, code: Value) -> Expression:
        result = self.expression(code)
        if result.is_text:
            raise Untranslatable
        return result

    def expression(self, code: Value) -> Expression:
        if (name := column_in(code)) in self._inputs:
            return self._inputs[name or ""]
        if not self._varies(code):
            constants = self._constants(code)
            if len(constants) == 1:
                return constants[0]
        elif isinstance(code, Call):
            return self._call(code)
        raise Untranslatable

    def _call(self, code: Call) -> Expression:
        name, args = code.name or "", code.args
        if name == "scale":
            return self._standardised(code)
        if name == "%in%":
            item = self.expression(args[0])
            return function("sign", added([equal(item, x) for x in self._constants(args[1])]))
        if name in ("==", "!="):
            same = equal(*map(self.expression, args))
            return same if name == "==" else function("!", same)
        operands = list(map(self.number, args))
        if name in _TRANSPARENT and len(operands) == 1:
            return operands[0]
        if name in _ARITHMETIC and len(operands) == 2:
            return _ARITHMETIC[name](*operands)
        return function(name, *operands)

    def _standardised(self, code: Call) -> Expression:
        """A fitted model's terms spell out the centre and scale, or have FALSE for them."""
        result = self.number(code.args[0])
        for argument, sign in (("center", "-"), ("scale", "/")):
            figure = code.argument(argument)
            if figure is None:
                raise Untranslatable
            if figure.type_name != "logical":
                result = _ARITHMETIC[sign](result, self.number(figure))
        return result

    def _polynomial(self, code: Call) -> list[Expression]:
        x, learnt = self.number(code.args[0]), code.argument("coefs")
        if learnt is not None:
            alphas, norms = (as_double(part).tolist() for part in as_list(learnt).tolist())
            return _orthogonal(x, alphas, norms)
        unnamed = [arg for arg, name in zip(code.args, code.names, strict=True) if name is None]
        degree = self.number(code.argument("degree") or unnamed[-1])
        if not isinstance(degree, Constant):
            raise Untranslatable
        return [x**power for power in range(1, int(degree.content) + 1)]

    def _varies(self, code: Value) -> bool:
        return any(isinstance(node, Symbol) and node.name in self._inputs for node in walk(code))

    def _constants(self, code: Value) -> list[Expression]:
        value = None if self._varies(code) else evaluate(code, self._env)
        if not isinstance(value, Atomic) or value.has_na():
            raise Untranslatable
        plain = unfactor(value)
        if not isinstance(plain, Character) and not np.isfinite(plain.data).all():
            raise Untranslatable
        return list(map(Constant, plain.tolist()))


def _orthogonal(x: Expression, alphas: Sequence[float], norms: Sequence[float]) -> list[Expression]:
    """The three-term recurrence of orthogonal polynomials, each then scaled to unit length."""
    series = [Constant(1), x - alphas[0]]
    for k in range(1, len(alphas)):
        series.append((x - alphas[k]) * series[k] - series[k - 1] * (norms[k + 1] / norms[k]))
    return [term / norm**0.5 for term, norm in zip(series[1:], norms[2:], strict=True)]
