import pytest

SHOP = """library(mlogit); set.seed(1)
    wide <- data.frame(p.A = runif(60), p.B = runif(60), income = rnorm(60), n = rep(1:3, 20))
    wide$brand <- sample(c("A", "B"), 60, TRUE)
    prepare <- function(d) dfidx(d, shape = "wide", choice = "brand", varying = 1:2)
    long <- prepare(wide)"""


def test_many_rows_with_a_rare_class_solve_the_score_equations(r):
    r.run("""library(nnet); set.seed(1); x <- rnorm(20000)
        y <- as.character(cut(x + rnorm(20000), c(-Inf, -1, 1, Inf))); y[c(2, 3)] <- "rare"
        m <- multinom(y ~ x, trace = FALSE)""")
    assert r.value("crossprod(cbind(1, x), residuals(m))") == pytest.approx([0] * 8, abs=1e-3)


def test_the_two_logits_agree_on_traits_of_the_chooser(r):
    r.run(f"{SHOP}; a <- mlogit(brand ~ 1 | income, long)")
    r.run("b <- nnet::multinom(brand ~ income, wide, trace = FALSE)")
    assert r.value("coef(a)") == pytest.approx(r.value("coef(b)"), abs=1e-4)
    assert r.value("vcov(a)") == pytest.approx(r.value("vcov(b)"), rel=1e-4)


def test_weights_give_the_estimates_and_errors_of_repeated_cases(r):
    r.run(f"{SHOP}; repeated <- mlogit(brand ~ p, prepare(wide[rep(1:60, wide$n), ]))")
    assert "ignore the weights" in r.notes("m <- mlogit(brand ~ p, long, weights = n)")[0]
    assert r.value("coef(m)") == pytest.approx(r.value("coef(repeated)"), abs=1e-4)
    assert r.value("vcov(m)") == pytest.approx(r.value("2 * vcov(repeated)"), rel=1e-4)


def test_a_separated_class_is_named_in_a_note(r):
    r.run("library(nnet)")
    assert "setosa" in r.notes("m <- multinom(Species ~ ., iris, trace = FALSE)")[0]
    assert r.value("deviance(m)") == pytest.approx([11.8985], abs=1e-3)
    assert r.notes("m <- multinom(Species ~ Sepal.Width, iris, trace = FALSE)") == []


def test_drop1_and_add1_give_the_aic_of_each_refit(r):
    r.run("""library(nnet); fit <- function(f) multinom(f, mtcars, trace = FALSE)
        m <- multinom(gear ~ mpg + hp, mtcars, trace = FALSE)""")
    smaller = r.value("c(AIC(m), AIC(fit(gear ~ hp)), AIC(fit(gear ~ mpg)))")
    assert r.value("drop1(m)$AIC") == pytest.approx(smaller)
    assert r.value("rownames(add1(m, ~ . + wt + wt:hp))") == ["<none>", "+wt"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("mlogit(brand ~ p + income, long)", "income is the same"),
        ('mlogit(brand ~ p, long, reflevel = "a")', "among A, B"),
        ('mlogit(brand ~ p, long, rpar = c(p = "n"))', "rpar"),
        ("mlogit(brand ~ p, wide)", 'shape = "wide"'),
        ("long$brand <- TRUE; mlogit(brand ~ p, long)", "Case 1 has 2 rows"),
        ('dfidx(wide, choice = "brand", varying = 1:3)', "'income'"),
        ('wide$brand[1] <- "C"; prepare(wide)', "'C'"),
        ('nnet::multinom(brand ~ income, subset(wide, brand == "A"))', "always A"),
    ],
)
def test_an_error_names_its_cause(r, code, words):
    r.run(SHOP)
    error = r.error(code)
    assert words in f"{error.message} {error.hint}"


def test_each_terms_test_is_that_of_dropping_it(r):
    r.run("""m <- nnet::multinom(factor(pclass) ~ age + gender, titanic, trace = FALSE)
        tests <- car::Anova(m)""")
    gain = r.value("deviance(update(m, . ~ . - gender)) - deviance(m)")
    assert r.value('unlist(tests["gender", 1:2])') == pytest.approx([*gain, 2])
