"""What golden files cannot show: hints, refusals, and the few places where rlike is not R."""

import pytest


@pytest.mark.parametrize(
    ("code", "message", "hint"),
    [
        ("cat(iris)", "cannot be handled by 'cat'", "print() to show a data frame"),
        ('sprintf("%.1f%", 5)', "unrecognised format specification '%'", "write %%"),
        ('sprintf("%s and %s", "a")', "too few arguments", "needs a value"),
        ('sprintf("%d", 2.5)', "use format %f, %e, %g or %a", "%.0f"),
        ("format(pi, digits = 0)", "invalid value 0 for 'digits' argument", "round()"),
        ("print(pi, digits = 23)", "invalid printing digits 23", "round()"),
    ],
)
def test_a_common_mistake_gets_a_hint(r, code, message, hint):
    error = r.error(code)
    assert message in error.message
    assert hint in error.hint


def test_an_argument_that_is_not_implemented_is_refused(r):
    assert "'formatNum'" in r.error("str(pi, formatNum = format)").message


def test_cat_writes_a_list_of_single_values(r):
    assert r.output('cat(list(1, "a", TRUE))') == "1 a TRUE"


def test_format_c_takes_logicals_and_hexadecimal(r):
    assert r.value('c(formatC(TRUE), formatC(255L, format = "x"))') == ["1", "ff"]


def test_a_function_prints_as_typed_when_source_is_kept(r):
    code = "function(x)   x+1"
    assert r.output(f"options(keep.source = TRUE); {code}") == code + "\n"


def test_str_uses_the_method_of_an_element(r):
    r.run('str.thing <- function(object, ...) cat(" a thing\\n")')
    assert r.output('str(list(a = structure(1, class = "thing")))') == "List of 1\n $ a: a thing\n"


def test_a_tall_matrix_stops_at_max_print(r):
    lines = r.output("print(matrix(0.5, 50000, 2), max = 4)").splitlines()
    assert len(lines) == 4
    assert "omitted 49998 rows" in lines[-1]
