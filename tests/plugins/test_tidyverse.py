import gc
import weakref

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


@pytest.mark.parametrize(
    "code",
    [
        "x - mean(x)",
        "ifelse(is.na(k), median(k, na.rm = TRUE), k)",
        "ifelse(n() > 9, x, 0)",
        "x > limit * sd(x)",
        "sum(1) + length(x)",
    ],
)
def test_whole_columns_agree_with_one_group_at_a_time(r, code):
    r.run(f"""
        set.seed(1)
        limit <- 0.5
        d <- tibble(g = sample(40, 400, TRUE), x = rnorm(400), k = sample(c(1:9, NA), 400, TRUE))
        d <- mutate(d, a = {code}, b = identity({code}), .by = g)
    """)
    assert r.value("isTRUE(all.equal(d$a, d$b))") == [True]


@pytest.mark.parametrize("first", [">", ">=", "<", "<="])
@pytest.mark.parametrize("second", [">=", "<", "=="])
def test_an_inequality_join_is_a_filtered_cross_join(r, first, second):
    r.run(f"""
        set.seed(1)
        x <- tibble(i = 1:30, a = sample(6, 30, TRUE), b = sample(letters[1:4], 30, TRUE))
        y <- tibble(j = 1:20, p = sample(6, 20, TRUE) + 0, q = sample(letters[1:4], 20, TRUE))
        joined <- inner_join(x, y, join_by(a {first} p, b {second} q))
        crossed <- filter(cross_join(x, y), a {first} p, b {second} q)
    """)
    assert r.value("paste(joined$i, joined$j)") == r.value("paste(crossed$i, crossed$j)")


def test_an_embraced_argument_keeps_its_callers_variables(r):
    r.run("""
        above <- function(d, amount, limit) filter(d, {{ amount }} > limit)
        heavy <- function() { extra <- 10; above(women, weight + extra, 165) }
    """)
    assert r.value("heavy()$weight") == [159, 164]


def test_a_large_file_is_read_as_a_small_one_is(r):
    r.run("""
        d <- tibble(n = 1:60000 + 0, x = n / 7, text = paste0(" a, ", n %% 9, " "), code = "007")
        write_csv(d, "large.csv")
        large <- read_csv("large.csv")
    """)
    assert r.value("identical(large$x, d$x) && identical(large$n, d$n)") == [True]
    assert r.value("c(large$text[1], large$code[1])") == ["a, 1", "007"]


def test_collapsing_levels_can_lump_the_rest(r):
    code = 'levels(fct_collapse(c("a", "b", "c"), x = "b", other_level = "rest"))'
    assert r.value(code) == ["x", "rest"]


@pytest.mark.parametrize(
    "code",
    [
        'tibble(a = 1, .name_repair = "universal")',
        'expand_grid(a = 1:2, .vary = "fastest")',
        'reduce(1:3, `-`, .dir = "backward")',
        'str_glue("<1>", .open = "<")',
    ],
)
def test_a_setting_is_refused_and_not_taken_for_data(r, code):
    assert "does not support the argument" in r.error(code).message


def test_a_verb_lets_go_of_its_table_without_the_collector(r):
    r.run("library(dplyr); d <- data.frame(g = c(1, 1, 2), x = c(1, 2, 4))")
    column = weakref.ref(r.evaluate("d$x").data)
    gc.disable()
    try:
        r.run("s <- summarise(group_by(d, g), top = quantile(x, 0.9)); rm(d)")
        assert column() is None
    finally:
        gc.enable()
