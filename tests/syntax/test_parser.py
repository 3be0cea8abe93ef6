import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rlike.syntax import (
    ParseError,
    clean,
    is_incomplete,
    parse,
    parse_expression,
    statements,
    statements_and_errors,
)
from rlike.values import MISSING, NULL, Call, Double, Integer
from rlike.values.deparse import deparse_line
from rlike.values.language import walk


def shape(node):
    """The tree with every call in brackets, so that grouping shows."""
    if not isinstance(node, Call):
        return deparse_line(node)
    return "(" + " ".join(shape(part) for part in (node.function, *node.args)) + ")"


def failure(text):
    with pytest.raises(ParseError) as caught:
        parse(text)
    return caught.value


@pytest.mark.parametrize(
    "code, expected",
    [
        ("a - b - c", "(- (- a b) c)"),
        ("a ^ b ** c", "(^ a (^ b c))"),
        ("-a^b", "(- (^ a b))"),
        ("-a:b", "(: (- a) b)"),
        ("a^-b * c", "(* (^ a (- b)) c)"),
        ("a * b %in% c:d", "(* a (%in% b (: c d)))"),
        ("!a == b & c", "(& (! (== a b)) c)"),
        ("a + !b + c", "(+ a (! (+ b c)))"),
        ("a | b && c", "(| a (&& b c))"),
        ("y ~ a + +b | c", "(~ y (| (+ a (+ b)) c))"),
        ("~a ~ b", "(~ (~ a) b)"),
        ("a <- b <<- c", "(<- a (<<- b c))"),
        ("a -> b ->> c", "(<<- c (<- b a))"),
        ("a = b <- c", "(= a (<- b c))"),
        ("a<-1", "(<- a 1)"),
        ("a< -1", "(< a (- 1))"),
        ("a := b", "(:= a b)"),
        ("??a", "(? (? a))"),
        ("-a$b[1]@c", "(- (@ ([ ($ a b) 1) c))"),
        ("a::b(c)", "((:: a b) c)"),
        ("a[[b[1]]]", "([[ a ([ b 1))"),
        ("if (a) if (b) c else d", "(if a (if b c d))"),
        ("1 + if (a) b else c + 2", "(+ 1 (if a b (+ c 2)))"),
        ("for (i in x) y = i", "(for i x (= y i))"),
        ("repeat break", "(repeat (break))"),
        ("\\() x + 1", "(function list() (+ x 1))"),
        ("x |> f(y) |> g()", "(g (f x y))"),
        ("x |> f(y, data = _)", "(f y x)"),
        ("x |> _$a[1]", "([ ($ x a) 1)"),
        ("'f'(iffy, NA.x, in_)", "(f iffy NA.x in_)"),
        ("2i", "(complex 0 2)"),
        ("a +\n b", "(+ a b)"),
        ("(a\n + b)", "(( (+ a b))"),
        ("{a\n + b}", "({ a (+ b))"),
        ("f({a\n b},\n c)", "(f ({ a b) c)"),
        ("{if (a)\n b\n # why\n\n else\n c}", "({ (if a b c))"),
        ("function()\n\n x", "(function list() x)"),
    ],
)
def test_grouping(code, expected):
    assert shape(parse_expression(code)) == expected


@pytest.mark.parametrize(
    "code, text",
    [
        (r'"a\tb\\\""', 'a\tb\\"'),
        (r"'\x41\101\u00e9\u{e9}\U0001F600'", "AAéé😀"),
        (r"'\xc3\xa9\ud83d\ude00'", "é😀"),
        (r'r"(C:\new)"', "C:\\new"),
        ("R'--[a]']--'", "a]'"),
    ],
)
def test_strings(code, text):
    assert parse_expression(code).tolist() == [text]


@pytest.mark.parametrize(
    "code, kind, number",
    [
        ("1e3L", Integer, 1000),
        ("0xFFL", Integer, 255),
        (".5", Double, 0.5),
        ("0x1p-1", Double, 0.5),
    ],
)
def test_numbers(code, kind, number):
    value = parse_expression(code)
    assert (value.kind, value.tolist()) == (kind, [number])


def test_empty_and_named_arguments():
    call = parse_expression("f(, a = , 'b c' = NULL)")
    assert call.args == (MISSING, MISSING, NULL)
    assert call.names == (None, "a", "b c")
    assert parse_expression("f()").args == ()
    assert parse_expression("x[]").args[1] is MISSING


def test_spans_cover_what_was_written():
    first, second = parse("a; # note\n  f(1 + b,\n c) # end\n", "script.R")
    assert (first.span.text, second.span.text) == ("a", "f(1 + b,\n c)")
    assert (second.span.line, second.span.source.name) == (2, "script.R")
    assert second.expr.args[0].span.text == "1 + b"


def test_statements_above_an_error_come_first():
    found = statements("a\nb c")
    assert next(found).span.text == "a"
    with pytest.raises(ParseError):
        next(found)


def test_a_long_formula_needs_no_recursion():
    code = "y ~ " + " + ".join(f"x{i}" for i in range(2000))
    formula = parse_expression(code)
    assert len(list(walk(formula, functions=False))) == 4001
    assert deparse_line(formula) == code


def test_deep_nesting_is_refused():
    assert parse("(" * 200 + "1" + ")" * 200)
    assert "nested more than 200" in failure("(" * 100_000).message


@pytest.mark.parametrize("code", ["f(1,", "{", "x <-", "'abc", "`a", 'r"(a', "if (a)", "a[[1]"])
def test_unfinished_code(code):
    assert is_incomplete(code + "\n")


@pytest.mark.parametrize(
    "code, message, hint",
    [
        ("y ~ age gendernum", 'unexpected symbol in "y ~ age gendernum"', "joined by '+'"),
        ("f(a,\nb,\nc d)", 'unexpected symbol in:\n"b,\nc d"', "between 'c' and 'd'"),
        ("x <- f(1\ny <- 2", "unexpected symbol", "'(' on line 1 is not closed"),
        ("1\nf(g(1)", "unexpected end of input", "'(' on line 2 is not closed"),
        ("x[1)", "unexpected ')'", "Add ']'"),
        ("f(1))", "unexpected ')'", "closes nothing"),
        ("a <- 'x\nb <- 'y'", "unexpected symbol", "starts on line 1"),
        ("if (a) b\nelse c", "unexpected 'else' in \"else\"", "} else {"),
        ("if (a = 1) b", "unexpected '='", "'=='"),
        ("for (i = 1:3) b", "unexpected '='", "for (i in"),
        ("1 < x < 3", "unexpected '<'", "1 < x & x < 5"),
        ("a <> b", "unexpected '>'", "'!='"),
        ("x <- 5%", "unexpected input", "fraction"),
        ("x <- 1,000", "unexpected ','", "without commas"),
        ("2x", "unexpected symbol", "'*'"),
        ("d$in", "unexpected 'in'", "`in`"),
        ("1;;", "unexpected ';'", None),
        (r'"C:\Users\me\a.csv"', "'\\U' used without hex digits", '"C:/Users/me/a.csv"'),
        (r'"\d+"', "'\\d' is an unrecognized escape", r'"\\d+"'),
        (r"read.csv(C:\data\a.csv)", "unexpected symbol", '"C:/data/a.csv"'),
        ("read.csv(C:/data/a.csv)", "unexpected '/'", '"C:/data/a.csv"'),
        ("rlike quiz", "unexpected symbol", "q()"),
        ("x <- “a", "unexpected input", "not closed"),
        ("2 × 3", "unexpected input", "multiplication sign"),
        ("x |> f", "The pipe operator requires a function call", "f()"),
        ("f(_)", "invalid use of pipe placeholder", None),
        ("function(a, a) 1", "repeated formal argument 'a'", None),
    ],
)
def test_errors_name_their_cause(code, message, hint):
    error = failure(code)
    assert error.message.startswith(message)
    assert hint in error.hint if hint else error.hint is None


FRAGMENTS = [
    *"()[]{},;=+-~!?$@:\\'\"`%_#>\n “”’•\r\0",
    *["a", "r", "1", "0x", "if", "else", "for", "in", "|>", "<-", "[[", "\\u"],
]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=2), max_size=10).map("".join))
def test_any_text_parses_or_raises_a_parse_error(text):
    text = clean(text)
    try:
        spans = [statement.span for statement in parse(text)]
    except ParseError as error:
        spans = [error.span]
    assert all(0 <= span.start <= span.end <= len(text) for span in spans)


@pytest.mark.parametrize(
    "code, outcome",
    [
        ("a; b c; d\ne", ["a", None, "e"]),
        ("f <- function() {\n a b\n launch()\n}\nz", [None, "z"]),
        ("f(1\ng(2)\nz", [None, "z"]),
        ("'\\q'\nz\nf(", [None, "z", None]),
    ],
)
def test_reading_resumes_after_a_broken_command(code, outcome):
    items = statements_and_errors(code)
    assert [None if isinstance(item, ParseError) else item.span.text for item in items] == outcome
