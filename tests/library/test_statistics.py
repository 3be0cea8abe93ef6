import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rlike.library.stats.distances import row_distances
from rlike.library.stats.probability.random_stream import RandomStream
from rlike.library.stats.quantiles import quantiles

seeds = st.integers(-(2**31) + 1, 2**31 - 1)


def twin_streams(seed):
    streams = RandomStream(), RandomStream()
    for stream in streams:
        stream.seed(seed)
    return streams


@given(seeds, st.integers(0, 700), st.sampled_from(["uniform", "normal", "exponential"]))
def test_drawing_at_once_is_drawing_one_by_one(seed, n, kind):
    at_once, singly = twin_streams(seed)
    expected = [getattr(singly, f"one_{kind}")() for _ in range(n)]
    assert getattr(at_once, kind)(n).tolist() == pytest.approx(expected, rel=1e-14)
    assert at_once.one_uniform() == singly.one_uniform()


@given(seeds, st.integers(1, 3000), st.floats(0, 1), st.booleans())
def test_sampling_deals_from_a_shrinking_pack(seed, n, share, rounding):
    at_once, singly = twin_streams(seed)
    at_once.rounding = singly.rounding = rounding
    pack, hand = list(range(n)), []
    for _ in range(int(n * share)):
        pick = singly.one_index(len(pack))
        hand.append(pack[pick])
        pack[pick] = pack[-1]
        pack.pop()
    assert at_once.sample(n, len(hand)).tolist() == hand
    assert at_once.one_uniform() == singly.one_uniform()


NUMPY_QUANTILES = (
    "inverted_cdf averaged_inverted_cdf closest_observation interpolated_inverted_cdf hazen"
    " weibull linear median_unbiased normal_unbiased"
).split()


@given(st.lists(st.integers(-99, 99), min_size=1), st.integers(1, 9))
def test_quantiles_agree_with_numpy(numbers, kind):
    probs = np.arange(17) / 16
    expected = np.quantile(numbers, probs, method=NUMPY_QUANTILES[kind - 1])
    assert quantiles(np.array(numbers), probs, kind) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("method", ["euclidean", "maximum", "manhattan", "minkowski"])
def test_distances_are_the_same_with_and_without_scipy(method, monkeypatch):
    data = np.random.default_rng(1).normal(size=(12, 4))
    small = row_distances(data, method, 3)
    monkeypatch.setattr("rlike.library.stats.distances._WORTH_SCIPY", 0)
    assert row_distances(data, method, 3) == pytest.approx(small)


@pytest.mark.parametrize(
    "draws, mean, variance",
    [
        ("rgamma(n, 3, 2)", 1.5, 0.75),
        ("rbeta(n, 2, 3)", 0.4, 0.04),
        ("rt(n, 10) + 1", 1, 1.25),
        ("rf(n, 10, 20)", 10 / 9, 35 / 81),
        ("rchisq(n, 3, ncp = 2)", 5, 14),
        ("rbinom(n, 200, 0.6)", 120, 48),
        ("rpois(n, 40)", 40, 40),
        ("rgeom(n, 0.2)", 4, 20),
        ("rnbinom(n, 3, 0.5)", 3, 6),
        ("rhyper(n, 10, 10, 5)", 2.5, 75 / 76),
        ("rmultinom(n, 10, c(1, 3))[1, ]", 2.5, 1.875),
    ],
)
def test_large_samples_have_the_right_moments_and_repeat(r, draws, mean, variance):
    code = f"n <- 5e4; set.seed(1); x <- {draws}; c(mean(x), var(x))"
    assert r.value(code) == pytest.approx([mean, variance], rel=0.05)
    assert r.value(code) == r.value(code)


@pytest.mark.parametrize("test", ["chisq.test", "fisher.test"])
def test_simulated_p_values_are_near_the_exact_one(r, test):
    r.run("set.seed(1); m <- matrix(c(12, 9, 10, 14, 7, 16), 2)")
    simulated = r.value(f"{test}(m, simulate.p.value = TRUE, B = 5000)$p.value")
    assert simulated == pytest.approx(r.value("fisher.test(m)$p.value"), abs=0.03)


@pytest.mark.parametrize(
    "code",
    [
        "chisq.test(matrix(1:4, 2), simulate.p.value = TRUE, B = 1e14)",
        "chisq.test(1:4, simulate.p.value = TRUE, B = 1e14)",
        "fisher.test(matrix(1:6, 2), simulate.p.value = TRUE, B = 1e14)",
        "car::durbinWatsonTest(lm(dist ~ speed, cars), reps = 1e14)",
        "simulate(lm(dist ~ speed, cars), 1e14)",
    ],
)
def test_a_simulation_that_could_never_finish_is_refused(r, code):
    assert r.error(code).message.startswith("cannot allocate")


@pytest.mark.parametrize("function", ["dbinom", "pbinom", "qbinom"])
def test_many_counts_at_once_are_as_one_by_one(r, function):
    r.run("x <- 0:1999 / 1999" if function == "qbinom" else "x <- c(NA, rep(-1:21, 100))")
    at_once = r.value(f"{function}(x, 20, 0.3)")
    singly = r.value(f"sapply(x, function(one) {function}(one, 20, 0.3))")
    assert at_once == pytest.approx(singly, nan_ok=True)


def test_kendall_on_many_rows_counts_ties_as_on_few(r):
    few = r.value("x <- c(1, 2, 2, 3); y <- c(1, 3, 2, 2); cor(x, y, method = 'kendall')")
    assert r.value("cor(rep(x, 600), rep(y, 600), method = 'kendall')") == pytest.approx(few)


@pytest.mark.parametrize(
    "code, hinted",
    [
        ("cor(iris)", "'Species'"),
        ("scale(iris)", "'Species'"),
        ("sd(cars)", "Pick one column"),
        ("quantile(airquality$Ozone)", "37 of the values"),
        ("t.test(mpg ~ cyl, mtcars)", "'cyl' has 3"),
        ("sample(cars, 10)", "sample(nrow(d)"),
        ("sample(3, 5)", "5 out of 3"),
        ("dist(1:1e6)", "Take a sample"),
        ("fisher.test(matrix(500 + 1:25, 5))", "simulate.p.value"),
    ],
)
def test_errors_say_what_to_do(r, code, hinted):
    assert hinted in r.error(code).hint


@pytest.mark.parametrize(
    "code, noted",
    [
        ("t.test(cars$speed, mean = 15)", "no argument 'mean'"),
        ("scale(data.frame(a = 1:3, b = 7))", "'b' never varies"),
        ("d <- dist(iris)", "'Species'"),
    ],
)
def test_results_that_mislead_get_a_note(r, code, noted):
    assert noted in r.notes(code)[0]


def test_correct_code_gets_no_note(r):
    assert r.notes("t.test(cars$speed, mu = 15); dist(scale(cars[1:3, ]))") == []


def test_everyday_statistics_do_not_wait_for_scipy():
    code = "set.seed(1); x <- rnorm(99); sd(x); pnorm(x); qnorm(0.9); dist(sample(x))"
    script = f"import rlike, sys; rlike.Interpreter().run({code!r}); print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
