"""Grading as a student meets it: other right answers, tempting wrong ones, and nonsense."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.tutor.banks.templates import Check, Setup
from rlike.tutor.grading.numbers import read_number
from rlike.tutor.grading.terms import term_set
from rlike.tutor.wording import fixed

CARS = Setup("m <- lm(mpg ~ wt * hp, mtcars)", "secret <- coef(m)[['wt']]")


@pytest.mark.parametrize(
    "answer",
    [
        *"0.318 .318 31.8% 0,318 7/22 0.31818 3.18e-1 +0.318 0.318. (14/44) =EXP(LN(7/22))".split(),
        *("31,8 %", "31.8 percent", "p = 7/22 = 0.318", "P(y = 1) = 7 ÷ 22", "about 0.318"),
        *(
            "The answer is 0.318",
            "[1] 0.3181818",
            "0.318 (31.8%)",
            "7/22 ≈ 0.318",
            "0.318 (rounded)",
        ),
        *("(0.7)(10)/22", "70% x $1,000 / 2,200", "7/√484", "=NORM.S.DIST(-0.4728, TRUE)"),
    ],
)
def test_spellings_of_a_probability(ask, answer):
    assert ask("numeric", "7/22", unit="probability")(answer).verdict == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        "-$1,737",
        "$-1737",
        "−1 737",
        "-1.737,2",
        "-1,737.24",
        "-1737 euros",
        "-(933+804)",
        "minus 1737",
    ],
)
def test_spellings_of_money(ask, answer):
    assert ask("numeric", "-1737.24", decimals=0)(answer).verdict == "correct"


@pytest.mark.parametrize(
    "answer",
    [
        *"NA NaN NULL Inf TRUE 0.32x 31.8 -0.318 0.316 c(0.318,1) '0.318' q() stop() 1e999".split(),
        *(
            "",
            "0.318 or 0.5",
            "not 0.318",
            "0.318 million",
            "0.318 cents",
            "0.318 (or not)",
            "0.318 1",
        ),
    ],
)
def test_wrong_numbers(ask, answer):
    grade = ask("numeric", "7/22", unit="probability")(answer)
    assert (grade.verdict, grade.score) == ("incorrect", 0)


def test_too_few_digits_earn_half(ask):
    assert ask("numeric", "7/22")("0.32").score == 0.5


def test_a_percentage_may_lack_its_sign_or_be_a_share(ask):
    grade = ask("numeric", "700/22", unit="percent", decimals=1)
    assert [grade(a).score for a in ("31.8", "31.8%", "0.318", "0.318%")] == [1, 1, 1, 0]


def test_no_tolerance_accepts_only_what_rounds_alike(ask):
    grade = ask("numeric", "0.3184", tolerance=0.0)
    assert [grade(answer).score for answer in ("0.318", "0.3184", "0.319")] == [1, 1, 0]


def test_a_count_is_exact(ask):
    grade = ask("numeric", "2", decimals=0)
    assert [grade(answer).score for answer in ("2", "2.0", "2 nodes", "2.4")] == [1, 1, 1, 0]


def test_working_from_the_rounded_figures_is_right(ask):
    fields = {"setup": Setup("b <- c(0.12345, 2.34567)"), "decimals": 1}
    shown = ask("numeric", "1000 * b[1] + b[2]", show="round(b, 3)", **fields)
    assert [shown(answer).score for answer in ("125.8", "125.3", "124.9", "126")] == [1, 1, 0, 0.5]
    assert ask("numeric", "1000 * b[1] + b[2]", show="b", **fields)("125.3").score == 0


def test_an_answer_sees_the_setup_but_not_the_working(ask):
    grade = ask("numeric", "secret", setup=CARS)
    assert grade("coef(m)['wt']").verdict == "correct"
    assert "not found" in grade("secret").feedback
    assert grade("m <- 0; 1").score == 0 and grade("coef(m)[2]").score == 1


@given(st.floats(-1e9, 1e9), st.integers(0, 6))
def test_a_number_is_read_however_it_is_punctuated(number, decimals):
    text = f"{number:,.{decimals}f}"
    spaced_with_comma = text.replace(",", " ").replace(".", ",")
    for spelling in (text, text.replace(",", ""), f"${text}", spaced_with_comma):
        assert float(text.replace(",", "")) in [reading.value for reading in read_number(spelling)]


@given(st.floats(-1000, 1000), st.integers(0, 4), st.integers(0, 5))
def test_extra_digits_are_right_and_two_units_off_is_wrong(ask, value, decimals, extra):
    grade = ask("numeric", repr(value), decimals=decimals)
    assert grade(fixed(value, decimals + extra)).verdict == "correct"
    assert grade(fixed(value + 2.1 * 10**-decimals, decimals)).verdict != "correct"


@pytest.mark.parametrize(
    "name", ["9.1", "9.4", "odds-ratio", "vif", "equation", "all-interactions", "fit-model"]
)
def test_any_text_gets_a_grade(name, tutor, library):
    question = tutor.build(library.templates[f"handout-{name}"], 1)

    @given(st.text(max_size=8) | st.text("01.,%$-+*/^()[]=~: aex", max_size=10))
    def check(text):
        grade = tutor.grade(question, text)
        assert 0 <= grade.score <= 1 and "bug in rlike" not in grade.feedback

    check()


@given(st.sets(st.sampled_from("abcdef"), min_size=1))
def test_multi_select_pays_only_for_telling_right_from_wrong(tutor, library, ticked):
    question = tutor.build(library.templates["handout-9.4"], 1)
    right = set(question.answer.split(", "))
    grade = tutor.grade(question, " ".join(ticked).upper())
    expected = max(0, len(ticked & right) - len(ticked - right)) / 3
    assert grade.score == pytest.approx(expected, abs=1e-3)
    assert (grade.verdict == "correct") == (ticked == right)


def test_spellings_of_a_choice(tutor, library):
    question = tutor.build(library.templates["handout-9.1"], 1)
    a = question.answer
    for answer in (a.upper(), f"({a})", f"{a}.", f"option {a}", "two or more", f"{a}) Two or more"):
        assert tutor.grade(question, answer).verdict == "correct"
    for answer in (f"I think the answer is {a}", f"{a} - two or more"):
        assert tutor.grade(question, answer).verdict == "correct"
    assert not tutor.grade(question, "a, b, c, d").understood


@given(
    st.permutations(["age", "pclass:Fare", "log(x + 1)"]), st.sampled_from([", ", " + ", " and "])
)
def test_terms_come_in_any_order_and_case(terms, separator):
    assert term_set(separator.join(terms).upper()) == term_set("age; fare * pclass; log(x+1)")


def test_terms(ask):
    grade = ask("terms", "c('Fuel Type', 'a:b', 'R&D')", [("slip", "a, b", "Main effects.")])
    assert grade("The terms are b x a, r&d and fueltype.").verdict == "correct"
    assert grade("(Intercept), `Fuel Type`, b:a, R&D").verdict == "correct"
    assert grade("1. a:b 2. R&D 3. Fuel Type").verdict == "correct"
    assert not grade("a:b (p < 0.05)").understood
    assert grade("b:a").verdict == "partial"
    assert grade("B A").misconception == "slip"
    assert ask("terms", "character(0)")("None").verdict == "correct"


def test_listing_every_term_does_not_pay(ask):
    grade = ask("terms", "c('wt', 'hp')", setup=CARS, show="summary(m)")
    assert grade("wt, hp, wt:hp").score == 0


@pytest.mark.parametrize(
    "answer, feedback",
    [
        ("mpg = 49.808 − 8.217wt - .12(HP) + 0.028 × wt × hp", ""),
        ("E(y | x = 1) = (0.02785 wt - 0.1201) * hp + 49.8084 + -8.2166*wt", ""),
        ("49,808 - 8,217 x wt - 0,120 x hp + 0,028 x hp:wt", ""),
        ("49.808 - 8.217 wt - 0.12 hp", "You left out wt:hp."),
        ("49.808 + 8.217 wt - 0.12 hp + 0.028 wt hp", "Check the sign for wt."),
        ("49.808 - 8.217 wt^2", "The equation should add up"),
        ("49.808 - 8.217 weight", "'weight' has no meaning"),
        ("coef(m)", "'coef' has no meaning"),
    ],
)
def test_linear_equations(ask, answer, feedback):
    grade = ask("formula", "coef(m)", setup=CARS)(answer)
    assert (grade.verdict == "correct") == (not feedback)
    assert grade.feedback.startswith(feedback)


def test_equations_with_thousands_labels_and_powers(ask):
    key = "c(Intercept = 17400, `Fuel_Type[CNG]` = -1737, `I(age^2)` = 2)"
    assert ask("formula", key, decimals=0)("$17,400 - 1,737 fuel type cng + 2age²").score == 1


def test_curved_equations(ask):
    grade = ask("formula", "'1 / (1 + exp(-(2 - 0.5 * x)))'", [("odds", "exp(2 - 0.5 * x)", "")])
    assert grade("p = e^(2 - 0.5x) / [1 + e^(2 - 0.5x)]").verdict == "correct"
    assert grade("e^(2 - x/2)").misconception == "odds"
    assert grade("pnorm(2 - 0.5 x)").verdict == "incorrect"


def test_odds_do_not_pass_for_a_probability_that_is_small_near_zero(ask):
    grade = ask("formula", "'1 / (1 + exp(6.127 - 0.037 * income))'")
    assert grade("exp(-6.127 + 0.037 income)").verdict == "incorrect"
    assert grade("exp(-6.1273 + 0.0371 income) / (1 + exp(-6.1273 + 0.0371 income))").score == 1


def test_model_formulas(ask):
    grade = ask("formula", "y ~ (a + b + c)^2")
    assert grade("y ~ c*b + b*a + a:c").score == grade("a*b*c - a:b:c").score == 1
    assert grade("y ~ a*b + c*a").feedback == "Your model is missing b:c."
    assert grade("y = (a + b + c)²").score == 1 and grade("z = (a + b + c)^2").score == 0
    assert "more than 20000 terms" in grade(f"({'+'.join(f'x{i}' for i in range(40))})^20").feedback


@pytest.mark.parametrize(
    "answer, feedback",
    [
        ("m <- glm(survived ~ gender * age, 'binomial'('probit'), titanic); summary(m)", ""),
        ("with(titanic, glm(factor(survived) ~ (age + gendernum)^2, binomial('probit')))", ""),
        ("summary(glm(survived ~ age * gendernum, binomial(probit), titanic))", ""),
        ("glm(survived ~ age + gendernum, binomial(probit), titanic)", "missing age:gendernum"),
        ("glm(survived ~ age * gendernum, binomial, titanic)", "link is logit"),
        ("glm(survived ~ age * gendernum, data = titanic)", "family is gaussian"),
        ("glm(survived ~ age * gendernum, binomial(probit), titanic[1:99, ])", "99 rows"),
        ("glm(survived ~ agee, binomial, titanic)", "'agee' not found"),
        ("titanic", "not a fitted model"),
    ],
)
def test_code_that_fits_a_model(ask, answer, feedback):
    grade = ask("code", "glm(survived ~ age * gendernum, binomial(probit), titanic)")(answer)
    assert (grade.verdict == "correct") == (not feedback)
    assert feedback in grade.feedback


def test_code_that_gives_data(ask):
    grade = ask("code", "subset(mtcars, cyl == 4, c(mpg, wt))")
    assert grade("small <- mtcars[mtcars$cyl < 5, c('wt', 'mpg')]").verdict == "correct"
    assert "it should give a table of 11 rows" in grade("mtcars[c('mpg', 'wt')]").feedback


def test_checks_replace_the_comparison(ask):
    grade = ask("code", "runif(5)", checks=(Check("length(result)", "Draw five."),))
    assert grade("rnorm(5)").verdict == "correct"
    assert grade("length <- function(x) 5; runif(4)").feedback == "Draw five."
