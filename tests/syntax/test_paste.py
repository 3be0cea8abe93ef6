import pytest

from rlike.syntax import clean


@pytest.mark.parametrize(
    "pasted, repaired",
    [
        ('c(“a”, ”b”, ‘c’, “d")', 'c("a", "b", \'c\', "d")'),
        ("x <- “it’s – fine” # “kept”", 'x <- "it’s – fine" # “kept”'),
        ("‘it’s’", "'it’s'"),
        ("x\u00a0<–\u00a0−1", "x <- -1"),
        ("\ufeffa\rb\r\nc", "a\nb\nc"),
        ("• library(neuralnet)", "  library(neuralnet)"),
        ("f(x) • Creates a student’s table", "f(x) # Creates a student’s table"),
        ("> x <- c(1,\n+ 2)\n> x\n[1] 1 2\n> ", "x <- c(1,\n2)\nx\n\n"),
        ("# mine\n> f(a,\n  b)\nit's output\n> “b”", '# mine\nf(a,\n  b)\n\n"b"'),
        ("> m\n\nCall:\nlm(formula = y ~ x)\n> y\nnumeric(0)", "m\n\n\n\ny\n"),
        ("> x <- 1\nmean(x)", "x <- 1\nmean(x)"),
    ],
)
def test_repairs(pasted, repaired):
    assert clean(pasted) == repaired


@pytest.mark.parametrize(
    "code",
    [
        "x <- \"“quoted” – text\u00a0\"; y <- '‘a’'",
        '`a – b` <- r"("“)" # it’s',
        "f(a\n  > b\n  + c)",
        "x <- 'one\n> two\n+ three'",
        "a\n+ b",
        "2 • 3",
    ],
)
def test_leaves_other_text_alone(code):
    assert clean(code) == code
