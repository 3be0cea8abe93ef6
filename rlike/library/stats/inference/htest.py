"""What the hypothesis tests share: their result, its printing, and reading their arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from rlike.display import format_pval, wrap
from rlike.library.stats.samples import numbers_of, without_na
from rlike.runtime import Dots, Invisible, LazyDots, builtin, call, note, write, write_lines
from rlike.values import (
    NULL,
    Array,
    Atomic,
    Double,
    Integer,
    List,
    Mask,
    Promise,
    RError,
    Symbol,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    codes_of,
    is_frame,
    levels_of,
    option,
)
from rlike.values.deparse import deparse
from rlike.values.factors import drop_unused_levels

Alternative = Literal["two.sided", "less", "greater"]
ALTERNATIVE = 'alternative = c("two.sided", "less", "greater")'
FORMULA_ARGUMENTS = "(formula, data, subset, na.action, ...)"

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}


def htest(**fields: object) -> List:
    """A test's result, with the fields in the order given.

    Write `p_value=` for `p.value`. A dict becomes a named vector, as in `statistic={"t": 2.1}`.
    """
    return record(**fields).with_class("htest")


def record(**fields: object) -> List:
    return List.named(_as_fields(fields))


def _as_fields(fields: Mapping[str, object]) -> dict[str, object]:
    return {name.replace("_", "."): _as_field(value) for name, value in fields.items()}


def _as_field(value: object) -> object:
    if isinstance(value, Mapping):
        whole = all(isinstance(number, int) for number in value.values())
        return (Integer if whole else Double).named(value)
    return value.item() if isinstance(value, np.ndarray) else value


def amended(result: Value, **fields: object) -> List:
    assert isinstance(result, List)
    return result.updated(_as_fields(fields))


def interval(low: float | Array, high: float | Array, level: float) -> Double:
    return Double(np.hstack([low, high]), {"conf.level": Double([level])})


def tail_areas(alternative: str, level: float) -> tuple[float, float]:
    """The probability that a confidence interval leaves out below it, and above it."""
    if not 0 <= level <= 1:
        raise RError(
            "'conf.level' must be a single number between 0 and 1", hint="Write 95% as 0.95."
        )
    alpha = 1 - level
    return {"less": (0, alpha), "greater": (alpha, 0)}.get(alternative, (alpha / 2, alpha / 2))


def sided(alternative: str, at_most: float | Array, at_least: float | Array) -> float:
    """The p-value, from the probabilities of a statistic this small and of one this large."""
    both = np.minimum(2 * np.minimum(at_most, at_least), 1)
    return float(np.asarray({"less": at_most, "greater": at_least}.get(alternative, both)).item())


def label(*arguments: Promise | None) -> str:
    """The code that the user wrote for the data, as in "x and y"."""
    return " and ".join(" ".join(deparse(x.expr, 500)) for x in arguments if x is not None)


def supplied(argument: Promise | None) -> Promise | None:
    return None if argument is None or argument.value() is NULL else argument


def observations(x: Value, name: str = "x") -> Array:
    if isinstance(x, List) and is_frame(x) and len(x) == 1:
        x = x.item(0)
    return without_na(numbers_of(x, f"'{name}' must be numeric"))


def complete_pairs(x: Array, y: Array, complaint: str) -> tuple[Array, Array]:
    if len(x) != len(y):
        raise RError(complaint, hint=f"One has {len(x)} values and the other has {len(y)}.")
    complete = ~(np.isnan(x) | np.isnan(y))
    return x[complete], y[complete]


def note_ignored(dots: LazyDots) -> None:
    """R's tests swallow a misnamed argument, such as `mean =` for `mu =`, without a word."""
    for name in dots.names:
        if name and name != "data":
            note(f"This test has no argument '{name}', so it had no effect.", about=name)


class Groups(NamedTuple):
    samples: list[Array]
    levels: list[str]

    @property
    def sizes(self) -> Array:
        return np.array([len(sample) for sample in self.samples], float)


def factor_of(x: Vector, kept: Mask) -> Integer:
    """The kept elements as a factor, with only the levels that occur among them."""
    factor = as_factor(x)
    return drop_unused_levels(Integer(factor.data[kept], factor.keeping("levels", "class")))


def grouped(x: Value, g: Value) -> Groups:
    """The numbers of `x` at each level of `g`, leaving out the missing ones."""
    data = numbers_of(x, "'x' must be numeric")
    if not isinstance(g, Atomic) or len(g) != len(data):
        raise RError("'x' and 'g' must have the same length")
    known = ~(np.isnan(data) | g.is_na())
    factor = factor_of(g, known)
    codes, levels = codes_of(factor), levels_of(factor)
    ordered = data[known][np.argsort(codes, kind="stable")]
    return Groups(np.split(ordered, np.bincount(codes).cumsum()[:-1]), levels)


def several_groups(x: Promise, g: Promise | None) -> tuple[Groups, str]:
    """The samples of a test that takes a list of them, or numbers and their groups."""
    data = x.value()
    if isinstance(data, List):
        groups = Groups([observations(sample) for sample in data.data], data.names or [])
    elif g is None:
        raise RError('argument "g" is missing, with no default')
    else:
        groups = grouped(data, g.value())
    if len(groups.samples) < 2:
        raise RError("all observations are in the same group")
    if not groups.sizes.all():
        raise RError("all groups must contain data")
    return groups, label(x, None if isinstance(data, List) else g)


def formula_columns(
    formula: Value, data: Value | None, subset: Promise | None, na_action: Value | None
) -> dict[str, Value]:
    """The variables of a formula, by the names that they have in it."""
    from rlike.modeling import model_frame

    return dict(model_frame(formula, data, subset=subset, na_action=na_action).columns)


def run_default(test: str, samples: Sequence[Value], dots: LazyDots, data_name: str) -> List:
    """Hand a formula's samples to the test's default method."""
    named = [Promise.kept(Symbol(name), x) for name, x in zip("xy", samples, strict=False)]
    return amended(call(f"{test}.default", *named, dots), data_name=data_name)


def two_sample_test(test: str, columns: dict[str, Value], dots: LazyDots) -> tuple[List, list[str]]:
    """Run a test on `y ~ group` or `y ~ 1`. Also gives the names of the groups."""
    names, values = list(columns), list(columns.values())
    if len(values) == 1:
        return run_default(test, values, dots, names[0]), []
    if len(values) != 2:
        raise RError("'formula' missing or incorrect", hint="Write it as outcome ~ group.")
    if "paired" in dots.names:
        hint = f"Pass the two columns instead: {test}(before, after, paired = TRUE)."
        raise RError("cannot use 'paired' in formula method", hint=hint)
    groups = grouped(*values)
    if len(groups.levels) != 2:
        raise RError(
            "grouping factor must have exactly 2 levels",
            hint=f"'{names[1]}' has {len(groups.levels)}. To compare more groups use aov(); "
            f"to compare two columns write {test}(a, b).",
        )
    samples = list(map(Double, groups.samples))
    return run_default(test, samples, dots, " by ".join(names)), groups.levels


def declare_group_formula(test: str, *, two_samples: bool) -> None:
    """Give a test the method for `y ~ group`."""

    @builtin(f"{test}.formula{FORMULA_ARGUMENTS}", doc="The test, for outcome ~ group.")
    def method(
        formula: Value,
        data: Value | None,
        subset: Promise | None,
        na_action: Value | None,
        dots: LazyDots,
    ) -> Value:
        columns = formula_columns(formula, data, subset, na_action)
        if two_samples:
            return two_sample_test(test, columns, dots)[0]
        if len(columns) != 2:
            raise RError("'formula' should be of the form response ~ group")
        return run_default(test, list(columns.values()), dots, " by ".join(columns))


for _test in ("wilcox.test", "var.test", "ks.test"):
    declare_group_formula(_test, two_samples=True)
for _test in ("kruskal.test", "bartlett.test", "fligner.test"):
    declare_group_formula(_test, two_samples=False)


def formatted(x: Value, digits: int) -> list[str]:
    return as_character(call("format", x, digits=digits)).tolist()


def text_field(x: List, name: str) -> str:
    return "".join(as_character(x.get(name) or NULL).tolist())


@builtin('print.htest(x, digits = getOption("digits"), prefix = "\\t", ...)')
def print_htest(x: List, digits: int, prefix: str, dots: Dots) -> Invisible:
    """Show a test's statistic, p-value, hypothesis and estimates."""
    title = [prefix + line for line in wrap(text_field(x, "method"))]
    write_lines(["", *title, "", f"data:  {text_field(x, 'data.name')}"])
    write_lines(wrap(", ".join(_findings(x, digits))))
    null = x.get("null.value") or NULL
    if alternative := text_field(x, "alternative"):
        if len(null) == 1:
            name, value = _names(null)[0], formatted(null, option("digits", 7))[0]
            alternative = f"true {name} is {_RELATIONS.get(alternative, '')} {value}"
        write(f"alternative hypothesis: {alternative}\n")
        if len(null) > 1:
            write("null values:\n")
            call("print", null, dots, digits=digits)
    if len(bounds := as_double(x.get("conf.int") or NULL)):
        percent = Double(100 * as_double(bounds.attr("conf.level") or NULL).data)
        write(f"{''.join(formatted(percent, option('digits', 7)))} percent confidence interval:\n")
        write(f" {' '.join(formatted(Double(bounds.data[:2]), digits))}\n")
    if len(estimate := x.get("estimate") or NULL):
        write("sample estimates:\n")
        call("print", estimate, dots, digits=digits)
    write("\n")
    return Invisible(x)


def _names(x: Value) -> list[str]:
    return (x.names if isinstance(x, Vector) else None) or [""] * len(x)


def _findings(x: List, digits: int) -> list[str]:
    findings = []
    for numbers in (x.get("statistic") or NULL, x.get("parameter") or NULL):
        texts = formatted(numbers, max(1, digits - 2)) if len(numbers) else []
        findings += [f"{name} = {text}" for name, text in zip(_names(numbers), texts, strict=True)]
    for p in as_double(x.get("p.value") or NULL).data:
        text = format_pval(p, max(1, digits - 3))
        findings.append(f"p-value {text}" if text.startswith("<") else f"p-value = {text}")
    return findings
