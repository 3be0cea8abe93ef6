"""`jmp_report`, against what GNU R printed for golden/selection/effect-coding-by-hand.R."""

import re
from pathlib import Path

import pytest

RECORDED = Path(__file__).parents[1] / "golden" / "selection" / "effect-coding-by-hand.out"
BY_HAND = [list(map(float, line.split())) for line in RECORDED.read_text("utf-8").splitlines()]


def agree(r, codes, lines):
    for code, expected in zip(codes, lines, strict=True):
        assert r.value(f"as.numeric(unlist(list({code})))") == pytest.approx(expected, rel=1e-5)


def test_a_regression_in_effect_coding(r):
    r.run("""
        train <- ToyotaCorolla[seq(1, 1436, 2), ]
        fit <- lm(Price ~ Age_08_04 + Fuel_Type + factor(Met_Color), train)
        j <- jmp_report(fit, validation = ToyotaCorolla[seq(2, 1436, 2), ])
        all <- jmp_report(fit, expanded = TRUE)$estimates""")
    labels = ["Intercept", "Age_08_04", "Fuel_Type[CNG]", "Fuel_Type[Diesel]", "Met_Color[0]"]
    assert r.value("j$estimates$Term") == labels
    codes = [
        "j$fit$Value",
        "j$estimates[2:4], j$estimates[-1, 5]",
        "j$effects$`F Ratio`",
        'all[all$Term == "Fuel_Type[Petrol]", 2:3]',
        "j$residuals$Validation[c(4:6, 10:11)]",
    ]
    agree(r, codes, BY_HAND[:5])
    printed = r.output("j")
    assert re.search(r"Fuel_Type\[CNG] +-263\.33\d+ +382\.00\d+ +-0\.69 +0\.4908\n", printed)
    assert "Price = 19792.99 - 168.2505 * Age_08_04" in printed and "<.0001*" in printed


def test_a_logit(r):
    r.run("j <- jmp_report(glm(survived ~ age * gender, binomial, titanic))")
    assert r.value("j$estimates$Term[3:4]") == ["gender[female]", "age*gender[female]"]
    codes = ["j$estimates[2:4]", "j$test[1, 4], j$test[2, 2], j$fit$Value[3]", "j$confusion[3:4]"]
    agree(r, codes, BY_HAND[5:8])
    assert "logit(P(survived = 1)) = " in r.output("j")


def test_crossed_factors_keep_their_labels(r):
    r.run("""
        d <- expand.grid(a = gl(3, 1), b = gl(4, 1), copy = 1:2); d$y <- sin(1:24)
        crossed <- jmp_report(lm(y ~ a * b, d))$estimates[7:12, ]""")
    assert r.value("crossed$Term") == [f"a[{i}]*b[{j}]" for i in (1, 2) for j in (1, 2, 3)]
    agree(r, ["crossed$Estimate"], BY_HAND[8:])


@pytest.mark.parametrize(
    "model",
    [
        "lm(mpg ~ 1, mtcars)",
        "lm(mpg ~ 0 + factor(cyl) + I(am == 1), mtcars)",
        "lm(mpg ~ poly(wt, 2) + factor(am):hp, mtcars, weights = carb)",
        "lm(mpg ~ wt + I(2 * wt), mtcars)",
        "lm(Ozone ~ Wind, airquality, na.action = na.exclude)",
        "aov(breaks ~ tension, warpbreaks)",
        "glm(carb ~ wt + offset(log(hp)), poisson, mtcars)",
        "glm(carb ~ wt, quasipoisson, mtcars)",
        "glm(cbind(carb, gear) ~ wt, binomial, mtcars)",
        "glm(I(carb / 10) ~ wt, binomial, mtcars, weights = rep(10, 32))",
    ],
)
def test_recoding_keeps_every_coefficient(r, model):
    assert "Parameter Estimates" in r.output(f"m <- {model}; (j <- jmp_report(m))")
    assert r.value("sum(!is.na(j$estimates$Estimate))") == r.value("m$rank")


def test_a_nets_estimates_by_node_give_its_predictions(r):
    r.run("""
        library(neuralnet); set.seed(1)
        net <- neuralnet(am ~ wt + drat, mtcars, hidden = c(2, 1), threshold = 0.5)
        j <- jmp_report(net); w <- setNames(j$estimates$Estimate, j$estimates$Parameter)
        into <- function(node, ...) {
          x <- c(..., Intercept = 1); sum(w[paste0(node, ":", names(x))] * x)
        }
        first <- function(node) plogis(into(node, wt = 3, drat = 4))
        second <- plogis(into("H1_1", H2_1 = first("H2_1"), H2_2 = first("H2_2")))""")
    expected = r.value("predict(net, data.frame(wt = 3, drat = 4))")
    assert r.value('into("am", H1_1 = second)') == pytest.approx(expected)
    assert r.value("j$layers$Nodes") == [2, 2, 1, 1]
    assert "Input to H2_1 = " in r.output("j")


def test_an_nnet(r):
    r.run("set.seed(1); net <- nnet::nnet(Species ~ Petal.Length, iris, size = 1, trace = FALSE)")
    r.run("j <- jmp_report(net)")
    assert r.value("j$estimates$Parameter[2:3]") == ["H1_1:Intercept", "Species(setosa):H1_1"]
    assert r.value("j$estimates$Estimate[2:3]") == r.value("net$wts[c(1, 4)]")


def test_other_objects_are_refused(r):
    assert "not a fitted model" in r.error("jmp_report(mtcars)").message
    assert "lm()" in r.error("jmp_report(rpart::rpart(mpg ~ wt, mtcars))").hint
