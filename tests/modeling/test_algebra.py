from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike import RError
from rlike.modeling import Terms, as_formula, make_formula, terms_of
from rlike.syntax import parse_expression
from rlike.values import Environment, Symbol
from rlike.values.deparse import deparse_line

HOME = Environment(None)

sides = st.recursive(
    st.sampled_from(["a", "b", "c", "d", "log(a)", "`x y`"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "*", ":", "/", "%in%"]), inner)
        | st.builds("({})^{}".format, inner, st.integers(2, 3))
    ),
    max_leaves=6,
)


def expanded(side):
    return terms_of(make_formula(Symbol("y"), parse_expression(side), HOME))


def keys(side):
    return set(expanded(side).keys)


@given(sides, sides)
def test_sums_and_differences_are_those_of_sets(p, q):
    assert keys(f"{p} + {q}") == keys(f"{q} + +{p}") == keys(p) | keys(q)
    assert keys(f"{p} - {q}") == keys(p) - keys(q)


@given(sides, sides, sides)
def test_interaction_distributes_over_a_sum(p, q, r):
    assert keys(f"{p}:({q} + {r})") == keys(f"{p}:{q} + {p}:{r}")


@given(sides, sides)
def test_shorthands_mean_what_they_stand_for(p, q):
    assert expanded(f"{p} * {q}").labels == expanded(f"{p} + {q} + {p}:{q}").labels
    assert keys(f"{p} / {q}") == keys(f"{p} + {q} %in% {p}")
    assert keys(f"({p})^2") == keys(f"{p} * {p}")


@given(st.integers(1, 7), st.integers(2, 9))
def test_a_power_lists_the_combinations_in_order(count, power):
    names = [f"x{i}" for i in range(count)]
    wanted = [":".join(c) for size in range(1, power + 1) for c in combinations(names, size)]
    assert expanded(f"({' + '.join(names)})^{power}").labels == wanted


@given(sides)
def test_terms_are_distinct_and_simplest_first(p):
    terms = expanded(p).terms
    assert len(set(terms)) == len(terms)
    assert sorted(terms, key=len) == terms


@given(sides, st.sampled_from(["", " - 1", " + 0", " + offset(w)"]))
def test_terms_survive_simplifying_and_a_trip_through_r(p, ending):
    terms = expanded(p + ending)
    respelled = terms_of(as_formula(parse_expression(deparse_line(terms.simplified())), HOME))
    for other in (respelled, Terms.from_r(terms.to_r())):
        assert other.keys == terms.keys
        assert other.intercept == terms.intercept == (ending[-1:] not in ("0", "1"))
        assert len(other.offsets) == ("offset" in ending)


def test_thousands_of_terms_need_no_recursion(r):
    r.run('f <- reformulate(paste0("x", 1:2000), "y")')
    assert r.value("length(labels(terms(update(f, . ~ . - x7))))") == [1999]


def test_an_explosive_formula_is_refused():
    with pytest.raises(RError, match="more than 20000 terms"):
        expanded(f"({' + '.join(f'x{i}' for i in range(40))})^20")
