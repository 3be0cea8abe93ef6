import pytest


@pytest.fixture
def r(r):
    r.run("library(tidyverse)")
    return r


@pytest.mark.parametrize(
    "code",
    [
        "select(iris, species)",
        "filter(iris, species == 1)",
        "group_by(iris, species)",
        "arrange(iris, species)",
        'left_join(iris, iris, by = "species")',
    ],
)
def test_a_misspelt_column_gets_the_closest_name(r, code):
    assert "'Species'" in r.error(code).hint


def test_filter_with_one_equals_sign_says_to_use_two(r):
    assert "`cyl == 4`" in r.error("filter(mtcars, cyl = 4)").message


def test_an_unquoted_value_is_told_to_take_quotes(r):
    assert '"setosa"' in r.error("filter(iris, Species == setosa)").hint


def test_lag_is_dplyrs_when_no_owner_is_attached(r):
    r.run('detach("package:dplyr")')
    assert r.value("lag(1:3)") == [None, 1, 2]


@pytest.mark.parametrize("function", ["sum", "mean", "median", "min", "max", "sd", "n_distinct"])
@pytest.mark.parametrize("arguments", ["x", "k", "k, na.rm = TRUE", "x > 0"])
def test_all_groups_at_once_agree_with_one_at_a_time(r, function, arguments):
    r.run(f"""
        set.seed(1)
        d <- tibble(g = sample(40, 400, TRUE), x = rnorm(400), k = sample(c(1:9, NA), 400, TRUE))
        own <- function(...) {function}(...)
        s <- summarise(d, a = {function}({arguments}), b = own({arguments}), .by = g)
    """)
    assert r.value("isTRUE(all.equal(s$a, s$b)) && typeof(s$a) == typeof(s$b)") == [True]


def test_read_csv_finds_the_table_in_a_spreadsheets_file(r, scratch_folder):
    text = "Sales report\n\nitem;price;units\na;1,5;2\nb;2,5;3\nc;4;1\n"
    (scratch_folder / "sales.csv").write_text(text, encoding="utf-8")
    assert r.value('read_csv("sales.csv")$price') == [1.5, 2.5, 4]


def test_forcats_orders_and_merges_levels(r):
    r.run('f <- c("b", "c", "c", "a", "c", "b")')
    assert r.value("levels(fct_infreq(f))") == ["c", "b", "a"]
    assert r.value("levels(fct_lump_n(f, 1))") == ["c", "Other"]
    assert r.value("levels(fct_reorder(f, c(1, 2, 2, 3, 2, 1)))") == ["b", "c", "a"]
    assert r.value('levels(fct_recode(f, x = "a", x = "b"))') == ["x", "c"]


def test_a_condition_in_select_points_to_filter(r):
    assert "filter()" in r.error('select(iris, Species == "setosa")').hint


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("lag(1:4, default = 1:4)", "must have size 1, not size 4"),
        ("nth(1:4, 9, default = list(1, 2))", "must have size 1, not size 2"),
        ("nth(NULL, 2)", "must be a vector"),
        ("sample_frac(women, NA_character_)", "share of the rows"),
        ('str_match("a", list("a", "(b)"))', "not a list"),
        ("uncount(women, -1)", "whole numbers"),
        ("full_seq(c(1, 2.5), 1)", "not a regular sequence"),
        ('rows_update(women, tibble(height = 1), by = "height")', "already exist"),
        ('rows_insert(women, tibble(height = 58), by = "height")', "can't contain keys"),
        ('separate_wider_delim(tibble(x = "a"), x, "-", c("p", "q"))', "Expected 2 pieces"),
    ],
)
def test_unusable_arguments_are_named(r, code, words):
    assert words in r.error(code).message


def test_a_function_in_place_of_a_column_gets_the_columns_name(r):
    assert "'Month'" in r.error("filter(airquality, month > 5)").hint


def test_a_miscased_variable_is_not_blamed_on_a_package(r):
    r.run('detach("package:lubridate"); Year <- 2024')
    assert r.error("year + 1").hint == "Did you mean 'Year'?"
