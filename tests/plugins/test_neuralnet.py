import numpy as np
import pytest
from rlike_neuralnet.kernels import BACKPROP, Rule
from rlike_neuralnet.network import ACTIVATIONS, Network
from rlike_neuralnet.training import Problem, Training
from rlike_neuralnet.variables import Cases, Targets

from rlike.runtime.events import Message, Plot

HANDOUT = """
library(neuralnet); set.seed(1)
net <- neuralnet(survived ~ age + gendernum + pclass + siblingspouse, titanic, hidden = 3,
                 linear.output = FALSE, threshold = 0.01)
"""
CARS = "library(neuralnet); set.seed(2); d <- as.data.frame(scale(mtcars))\n"


def test_columns_in_order_or_among_others_need_no_note(r):
    r.run(HANDOUT)
    assert r.notes("a <- compute(net, titanic); b <- compute(net, net$covariate)") == []
    assert r.value("identical(a, b)") == [True]


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("neuralnet(survived ~ age * pclass, titanic)", "Leave age:pclass out"),
        ("neuralnet(Temp ~ Ozone, airquality)", "Ozone is NA in row 5 and 36 others"),
    ],
)
def test_a_mistake_names_its_cause(r, code, hint):
    assert hint in r.error(f"library(neuralnet); set.seed(1); {code}").hint


def test_lifesign_reports_the_steps(r):
    events = r.run(
        HANDOUT.replace("hidden = 3", 'hidden = 3, lifesign = "full", lifesign.step = 5000')
    )
    progress, last = (event.text for event in events if isinstance(event, Message))
    assert progress.startswith(
        "hidden: 3    thresh: 0.01    rep: 1/1    steps:    5000\tmin thresh: "
    )
    assert last.lstrip().startswith("5850\terror: 68.37715\ttime: ")


def test_history_changes_no_result_and_ends_at_the_final_error(r):
    fit = "set.seed(3); neuralnet(mpg ~ wt + hp, d, hidden = 2, threshold = 0.1"
    r.run(f"{CARS} a <- {{{fit})}}; b <- {{{fit}, history = TRUE)}}; h <- b$history[[1]]")
    assert r.value("identical(a$result.matrix, b$result.matrix)") == [True]
    assert r.value("c(tail(h$training, 1), nrow(h))") == r.value("a$result.matrix[c(1, 3)]")


def test_patience_keeps_the_weights_that_did_best_on_validation(r):
    r.run(f"""{CARS}
        net <- neuralnet(mpg ~ ., d[1:16, ], hidden = 6, threshold = 1e-6,
                         validation = d[17:32, ], patience = 20)
        h <- net$history[[1]]
    """)
    held_out = r.value("sum((predict(net, d[17:32, ]) - d$mpg[17:32])^2) / 2")
    assert held_out == pytest.approx(r.value("min(h$validation)"))
    assert r.value("nrow(h) - which.min(h$validation)") == [20]


def test_a_decaying_rate_follows_gradient_descent_by_hand(r):
    r.run(f"""{CARS}
        net <- neuralnet(mpg ~ wt, d, hidden = 0, algorithm = "backprop", learningrate = 0.02,
                         learningrate.decay = 0.1, startweights = c(1, 1), threshold = 1)
        w <- c(1, 1); x <- cbind(1, d$wt)
        for (k in seq_len(net$result.matrix["steps", 1] - 1))
          w <- w - 0.02 * 0.9^(k - 1) * drop(crossprod(x, x %*% w - d$mpg))
    """)
    assert r.value("unlist(net$weights)") == pytest.approx(r.value("w"))


def test_relu_trains_as_the_same_function_written_in_r(r):
    fit = "set.seed(4); neuralnet(mpg ~ wt, d, hidden = 2, threshold = 0.5, act.fct ="
    r.run(f"{CARS} a <- {{{fit} 'relu')}}; b <- {{{fit} function(x) pmax(x, 0))}}")
    assert r.value("a$result.matrix") == pytest.approx(r.value("b$result.matrix"))


def test_the_diagram_shows_every_weight_and_no_labels_overlap(r):
    (plot,) = (event for event in r.run(HANDOUT + "plot(net)") if isinstance(event, Plot))
    texts = [text for text in plot.figure.axes[0].texts if text.get_text()]
    assert set(r.value("as.character(round(unlist(net$weights), 5))")) <= {
        t.get_text() for t in texts
    }
    boxes = [text.get_window_extent() for text in texts]
    assert not any(a.overlaps(b) for i, a in enumerate(boxes) for b in boxes[:i])


@pytest.mark.parametrize("sizes", [(1, 1), (5, 6, 2), (3, 5, 4, 2, 3)])
@pytest.mark.parametrize(
    ("activation", "linear", "cross_entropy"),
    [("logistic", False, True), ("logistic", True, False), ("tanh", False, False)],
)
def test_both_gradients_are_the_slope_of_the_error(sizes, activation, linear, cross_entropy):
    random, network = np.random.default_rng(1), Network(sizes, ACTIVATIONS[activation], linear)
    inputs = random.normal(size=(1100, sizes[0])).round(1)
    targets = Targets([], random.integers(0, 2, (1100, sizes[-1])) * 1.0, np.empty(0))
    problem = Problem(network, Cases([], inputs, targets), cross_entropy)
    weights = random.normal(size=network.weight_count)
    nudges = 1e-5 * np.eye(len(weights))
    slopes = [(problem.error(weights + h) - problem.error(weights - h)) / 2e-5 for h in nudges]
    assert problem.gradient(weights) == pytest.approx(slopes, abs=1e-4)
    standing_still = Training(problem, Rule(BACKPROP, *[0.0] * 5), weights, weights < np.inf, 0.0)
    standing_still.advance(0.0, 1)
    assert standing_still.descent.gradient == pytest.approx(problem.gradient(weights))
