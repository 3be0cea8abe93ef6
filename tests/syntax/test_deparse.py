import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlike.syntax import parse_expression
from rlike.values import NULL, Call, Character, Double, Integer, List, Symbol, make_frame
from rlike.values.deparse import backquote, deparse, element_text, quote_string

# Each is laid out as GNU R deparses it.
LAYOUTS = [
    "-a^2 + b/c * d%%e - f %in% 1:3",
    'x[[1]]$`a b`[, "c", drop = FALSE]',
    "function(x, ..., n = 2L) NULL",
    "(function(x) x)(NA_real_)",
    "glm(formula = survived ~ age + gendernum + parentchild + pclass + \n"
    "    siblingspouse, family = binomial(logit), data = titanic)",
    "{\n    if (a) \n        b\n    else if (c) {\n        d\n    }\n    else e\n"
    "    return(if (a) b else c)\n}",
]


@pytest.mark.parametrize("code", LAYOUTS)
def test_code_keeps_its_layout(code):
    assert "\n".join(deparse(parse_expression(code))) == code


@pytest.mark.parametrize(
    "value, code",
    [
        (Double.of([1 / 3, 1e5, None]), "c(0.333333333333333, 1e+05, NA)"),
        (Integer.all_na(2), "c(NA_integer_, NA_integer_)"),
        (Integer([3, 2, 1]), "3:1"),
        (Integer.named({"a": 1, "b c": 3}), "c(a = 1L, `b c` = 3L)"),
        (Integer.named({"a": 1, "b": 2}), 'structure(1:2, names = c("a", "b"))'),
        (List.named({"a": NULL, "b": Character([])}), "list(a = NULL, b = character(0))"),
        (
            make_frame({"a": Double([1, 2])}),
            'structure(list(a = c(1, 2)), class = "data.frame", row.names = c(NA, -2L))',
        ),
    ],
)
def test_data(value, code):
    assert deparse(value, 500) == [code]


def test_a_long_vector_breaks_after_the_width():
    assert deparse(Double(range(1, 21))) == [
        "c(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, ",
        "18, 19, 20)",
    ]


def test_list_elements_as_text_lose_their_types():
    assert element_text(List.named({"a": Integer([1, 3])})) == "list(a = c(1, 3))"


def test_names_that_need_backticks():
    names = ["a.b", "...", "é", ".1", "_a", "if", "a`b"]
    assert list(map(backquote, names)) == ["a.b", "...", "é", "`.1`", "`_a`", "`if`", "`a\\`b`"]


TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1)
OPERATORS = st.sampled_from("+ - * / ^ : %in% == & || ~ <- = f [ [[".split())
TREES = st.recursive(
    st.sampled_from("abc").map(Symbol) | TEXT.map(Symbol).map(lambda name: Call("g", [name])),
    lambda inner: (
        st.builds(Call, OPERATORS, st.tuples(inner, inner))
        | st.builds(Call, st.sampled_from("-!~"), st.tuples(inner))
        | st.builds(Call, st.just("if"), st.tuples(st.just(Symbol("a")), inner))
    ),
    max_leaves=12,
)


def without_brackets(node):
    if not isinstance(node, Call):
        return node.name
    parts = [without_brackets(arg) for arg in node.args]
    return parts[0] if node.name == "(" else (node.name, *parts)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(TREES)
def test_code_survives_a_round_trip(tree):
    reparsed = parse_expression("\n".join(deparse(tree, 20)))
    assert without_brackets(reparsed) == without_brackets(tree)


@settings(derandomize=True, deadline=None)
@given(TEXT)
def test_strings_survive_a_round_trip(text):
    assert parse_expression(quote_string(text)).tolist() == [text]
