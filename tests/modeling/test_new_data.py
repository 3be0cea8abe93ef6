import pytest

SETUP = """
d <- data.frame(x = 1:6, g = c("a", "b"), id = letters[1:6], y = c(3, 6, 7, 10, 11, 15))
m <- lm(y ~ x + g, d)
"""


@pytest.fixture(autouse=True)
def fitted(r):
    r.run(SETUP)


def test_a_missing_column_is_not_taken_from_the_workspace(r):
    error = r.error('x <- 1:6; predict(m, data.frame(X = 1:6, g = "a"))')
    assert error.message == "object 'x' not found"
    assert "'X'" in error.hint


def test_constants_still_come_from_the_workspace(r):
    r.run("k <- 2; curve <- lm(y ~ poly(x, k), d)")
    assert r.value("predict(curve, data.frame(x = 3))") == pytest.approx(
        r.value("fitted(curve)[3]")
    )


def test_a_column_that_the_formula_removes_is_not_needed(r):
    assert len(r.value('predict(lm(y ~ . - id, d), data.frame(x = 1, g = "a"))')) == 1


@pytest.mark.parametrize(
    "code, message, hint",
    [
        ('predict(m, data.frame(x = 1, g = "B"))', "factor g has new level B", "mean 'b'"),
        ('predict(m, data.frame(x = "1", g = "a"))', 'fitted with type "numeric"', "Give x"),
        ("lm(y ~ ID, d)", "object 'ID' not found", "'id'"),
        ("lm(d$y ~ d$X)", "invalid type (NULL) for variable 'd$X'", "mean 'x'"),
        ("lm(y ~ g, d, subset = g == 'a')", "2 or more levels", "g is 'a' in every row"),
        ("lm(y ~ c(1, 2), d)", "variable lengths differ", "y has 6 values"),
        ("lm(y ~ 2 * x, d)", "invalid model formula", "I()"),
    ],
)
def test_errors_name_the_column(r, code, message, hint):
    error = r.error(code)
    assert message in error.message
    assert hint in error.hint
