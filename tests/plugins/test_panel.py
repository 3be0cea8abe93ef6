import numpy as np
import pytest

SETUP = "library(plm); f <- inv ~ value + capital; gaps <- Grunfeld[-c(3, 25, 26, 60, 200), ]"


@pytest.fixture
def r(r):
    r.run(SETUP)
    return r


@pytest.mark.parametrize("rows", ["gaps", "subset(gaps, year < 1940)"])
def test_two_way_effects_are_those_of_least_squares_with_dummies(r, rows):
    r.run(f"""m <- plm(f, {rows}, effect = "twoways")
        dummies <- lm(inv ~ value + capital + factor(firm) + factor(year), {rows})""")
    assert r.value("coef(m)") == pytest.approx(r.value("coef(dummies)[2:3]"))
    assert r.value("vcov(m)") == pytest.approx(r.value("vcov(dummies)[2:3, 2:3]"))
    years = r.value('coef(dummies)[grep("year", names(coef(dummies)))]')
    assert r.value('fixef(m, "time", type = "dfirst")') == pytest.approx(years)


def test_a_variable_from_outside_the_data_stays_in_line_with_unsorted_rows(r):
    r.run("d <- Grunfeld[200:1, ]; outside <- d$value")
    assert "Make outside a column" in r.notes("plm(inv ~ outside, d)")[0]
    assert r.value("coef(plm(inv ~ outside, d))") == pytest.approx(
        r.value("coef(plm(inv ~ value, d))")
    )


def test_a_masked_lag_still_stays_within_each_firm(r):
    r.run("lag <- function(x) c(NA, head(x, -1))")
    assert "plm::lag" in r.notes("plm(inv ~ lag(value), Grunfeld)")[0]
    assert r.value("nobs(plm(inv ~ lag(value), Grunfeld))") == [190]


def test_an_unseen_firm_has_no_fixed_effect(r):
    r.run("m <- plm(f, subset(Grunfeld, firm < 10)); new <- pdata.frame(Grunfeld)[c(1, 200), ]")
    assert np.isnan(r.value("predict(m, new)")).tolist() == [False, True]
    assert np.isfinite(r.value("predict(m, new, na.fill = TRUE)")).all()


def test_a_constant_predictor_is_named_in_a_note(r):
    assert "odd" in r.notes("plm(inv ~ value + odd, transform(Grunfeld, odd = firm %% 2))")[0]
    assert r.notes("plm(inv ~ lag(value), Grunfeld[200:1, ])") == []


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("plm(f, rbind(Grunfeld, Grunfeld[5, ]))", "firm 1 and year 1939"),
        ('plm(f, Grunfeld, index = c("Firm", "year"))', "'firm'"),
        ("plm(f, Grunfeld[c(3:5, 1:2)])", "first two columns"),
        ("plm(inv ~ firm, Grunfeld)", "empty model"),
        ("plm(inv ~ log(value - value), Grunfeld)", "log(value - value)"),
        ("plm(f, Grunfeld, weights = value)", "weights"),
        ("plm(inv ~ value | capital, Grunfeld)", "instruments"),
        ('plm(f, subset(Grunfeld, firm < 3), model = "random")', "only 2 individual"),
        ('pFtest(plm(f, gaps, model = "pooling"), plm(f, gaps))', "within model first"),
    ],
)
def test_an_error_names_its_cause(r, code, words):
    error = r.error(code)
    assert words in f"{error.message} {error.hint}"


def test_unbalanced_two_way_random_effects_have_the_errors_of_gls(r):
    printed = r.output("""
        g <- Grunfeld[-c(3, 25, 90), ]
        fit <- plm(inv ~ value, g, model = "random", effect = "twoways", random.method = "amemiya")
        v <- ercomp(fit)$sigma2
        same <- function(group) outer(group, group, "==")
        omega <- v[1] * diag(nrow(g)) + v[2] * same(g$firm) + v[3] * same(g$year)
        x <- cbind(1, g$value)
        isTRUE(all.equal(unname(vcov(fit)), solve(t(x) %*% solve(omega, x))))
    """)
    assert printed == "[1] TRUE\n"
