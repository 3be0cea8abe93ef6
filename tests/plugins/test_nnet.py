import numpy as np
import pytest
from rlike_neuralnet.nnet.layers import Criterion, Layout, with_bias


@pytest.mark.parametrize("output", ["logistic", "linear", "entropy", "softmax"])
@pytest.mark.parametrize(("hidden", "skip"), [(3, False), (2, True), (0, True)])
def test_the_gradient_is_the_slope_of_the_criterion(monkeypatch, output, hidden, skip):
    monkeypatch.setattr("rlike_neuralnet.nnet.layers._CASES_AT_ONCE", 4)
    random, layout = np.random.default_rng(1), Layout(2, hidden, 3, skip, output)
    x, targets = with_bias(random.normal(size=(9, 2))), random.uniform(size=(3, 9))
    weights = random.normal(size=layout.weight_count)
    criterion = Criterion(layout, x, targets, random.uniform(size=9), np.full(len(weights), 0.1))
    nudges = 1e-6 * np.eye(len(weights))
    slopes = [(criterion.at(weights + h)[0] - criterion.at(weights - h)[0]) / 2e-6 for h in nudges]
    assert criterion.at(weights)[1]() == pytest.approx(slopes, abs=1e-6)


def test_training_starts_from_the_uniform_stream(r):
    r.run("library(nnet); set.seed(1); net <- nnet(am ~ wt, mtcars, size = 1, maxit = 0)")
    assert r.value("net$wts") == r.value("set.seed(1); runif(4, -0.7, 0.7)")


def test_a_net_from_matrices_matches_new_columns_by_name(r):
    r.run("library(nnet); set.seed(1); net <- nnet(iris[1:4], class.ind(iris$Species), size = 2)")
    assert r.value("predict(net, iris[5:1])") == pytest.approx(r.value("fitted(net)"))
    assert "Petal.Width" in r.error("predict(net, iris[1:3])").message


def test_a_numeric_response_without_linout_gets_a_note(r):
    r.run("library(nnet); set.seed(1)")
    assert "linout = TRUE" in r.notes("nnet(mpg ~ wt, mtcars, size = 1)")[0]
    assert r.notes("nnet(mpg ~ wt, mtcars, size = 2, linout = TRUE, skip = TRUE)") == []
