import pytest

from rlike.runtime.events import Plot


@pytest.fixture
def bank(r):
    r.run("""
        library(caret)
        logit <- glm(PersonalLoan ~ Income + Education, binomial, UniversalBank)
        p <- fitted(logit); y <- UniversalBank$PersonalLoan
    """)
    return r


def test_splitting_a_whole_table_gets_a_note(r):
    assert "each column" in r.notes("caTools::sample.split(iris, 0.7)")[0]


def test_equal_rows_tie_on_a_roc_curve(r):
    r.run("m <- glm(survived ~ gender + age + pclass + siblingspouse, binomial, titanic)")
    assert r.value("length(unique(fitted(m)))") == r.value("nrow(unique(model.matrix(m)))")


def test_cutoffs_count_as_a_table_does(bank):
    bank.run("t <- cutoff_table(p, y, 0.3, cost = c(false_negative = 5, false_positive = 2))")
    tn, fn, fp, tp = bank.value("table(y, p > 0.3)")
    assert bank.value("c(t$TP, t$FP, t$TN, t$FN, t$cost)") == [tp, fp, tn, fn, 2 * fp + 5 * fn]
    assert bank.value("cutoff_table(logit, cutoffs = 0.7, positive = '0')$TP") == [tn]


def test_an_impossible_constraint_picks_nothing(bank):
    assert "None" in bank.notes("t <- cutoff_table(logit, subject_to = sensitivity > 0.999)")[0]
    assert bank.value("any(t$best)") == [False]


def test_costs_must_be_named(bank):
    assert "false_negative" in bank.error("cutoff_table(logit, cost = c(1, 10))").hint


def test_models_are_compared_on_given_rows(bank):
    bank.run("t <- compare_models(logit, data = UniversalBank[1:500, ], cutoff = 0.2)")
    assert bank.value("c(t$accuracy, t$baseline, t$AIC)") == pytest.approx(
        bank.value("c(mean((p > 0.2)[1:500] == y[1:500]), 1 - mean(y[1:500]), AIC(logit))")
    )


def test_regressions_are_compared_with_the_mean(r):
    r.run("t <- compare_models(line = lm(mpg ~ wt, mtcars), flat = lm(mpg ~ 1, mtcars))")
    assert r.value("t['flat', 'RMSE']") == pytest.approx(r.value("t['line', 'baseline']"))
    assert "log(mpg)" in r.notes("compare_models(lm(mpg ~ 1, mtcars), lm(log(mpg) ~ 1, mtcars))")[0]


def test_gains_by_hand(r):
    r.run("g <- gains::gains(c(1, 0, 0, 1, 0, 1), c(0.9, 0.1, 0.2, 0.8, 0.7, 0.6), groups = 3)")
    assert r.value("g$cume.pct.of.total") == pytest.approx([2 / 3, 1, 1])
    assert r.value("g$lift") == [200, 100, 0]
    assert r.value("g$min.prediction") == [0.8, 0.6, 0.1]


def test_train_tunes_a_model_that_it_does_not_name(r):
    r.run("""
        library(caret); set.seed(1)
        m <- train(titanic["gender"], factor(titanic$survived), method = "naiveBayes",
                   tuneGrid = data.frame(laplace = c(1e7, 0)), trControl = trainControl("cv", 2))
    """)
    assert r.value("m$bestTune$laplace") == [0]


@pytest.mark.parametrize(
    "method, extra",
    [("rf", "ntree = 25"), ("nnet", "trace = FALSE"), ("multinom", "trace = FALSE")],
)
def test_train_with_models_that_differ_from_r_in_their_digits(r, method, extra):
    r.run(f"""
        library(caret); set.seed(1)
        m <- train(Species ~ ., iris, method = "{method}", {extra}, tuneLength = 2,
                   trControl = trainControl("cv", 2))
    """)
    assert r.value("max(m$results$Accuracy)")[0] > 0.9
    assert r.output("varImp(m)").splitlines()[3].startswith("Petal")


def test_lower_case_loocv_pools_the_rows(r):
    r.run("library(caret)")
    code = "m <- train(mpg ~ wt, mtcars, method = 'lm', trControl = trainControl('loocv'))"
    assert "LOOCV" in r.notes(code)[0]
    press = r.value("f <- lm(mpg ~ wt, mtcars); sqrt(mean((resid(f) / (1 - hatvalues(f)))^2))")
    assert r.value("m$results$RMSE") == pytest.approx(press)


@pytest.mark.parametrize(
    "code",
    [
        "plot(pROC::roc(y, p), print.auc = TRUE, print.thres = 'best', legacy.axes = TRUE)",
        "plot(ROCR::performance(ROCR::prediction(p, y), 'lift', 'rpp'), colorize = TRUE)",
        "plot(gains::gains(y, p))",
        "plot(train(Species ~ ., iris, method = 'knn', trControl = trainControl('cv', 2)))",
    ],
)
def test_plots(bank, scratch_folder, code):
    bank.run(f"png('plot.png'); {code}; dev.off()")
    assert (scratch_folder / "plot.png").stat().st_size > 5000


def test_printing_a_plot_draws_it_only_if_it_is_not_on_show(r):
    r.run("m <- caret::train(mpg ~ wt, mtcars, method = 'knn', tuneLength = 2)")

    def drawn(code):
        events = r.run(code)
        assert events.text == ""
        return sum(isinstance(event, Plot) for event in events)

    assert drawn("p <- plot(m); print(p)") == 1
    assert drawn("plot(1:3); print(p)") == 2


def test_a_forest_is_tuned_by_its_out_of_bag_error(r):
    r.run("""
        library(caret); set.seed(1)
        m <- train(mpg ~ wt + hp, mtcars, method = "rf", ntree = 40,
                   tuneGrid = data.frame(mtry = 1), trControl = trainControl("oob"))
        set.seed(1); invisible(sample.int(.Machine$integer.max, 1))
        forest <- randomForest::randomForest(mpg ~ wt + hp, mtcars, mtry = 1, ntree = 40)
    """)
    expected = r.value("c(sqrt(forest$mse[40]), forest$rsq[40])")
    assert r.value("c(m$results$RMSE, m$results$Rsquared)") == pytest.approx(expected)


def test_a_grid_may_name_the_networks_own_arguments(r):
    r.run("""
        library(caret); set.seed(1)
        m <- train(factor(am) ~ wt, mtcars, method = "neuralnet", threshold = 1,
                   tuneGrid = data.frame(hidden = 4), trControl = trainControl("none"))
    """)
    assert r.value("dim(m$finalModel$weights[[1]][[1]])") == [2, 4]


def test_ggroc_draws_each_curve(r):
    r.run("curves <- pROC::roc(survived ~ age + pclass, titanic); g <- pROC::ggroc(curves)")
    assert r.value("g$data$y[g$data$name == 'pclass']") == r.value("curves$pclass$sensitivities")
    assert sum(isinstance(event, Plot) for event in r.run("g")) == 1


def test_ggplot_of_a_trained_model_shows_each_candidate(r):
    r.run("library(caret); m <- train(mpg ~ wt, mtcars, method = 'knn'); g <- ggplot(m)")
    assert r.value("c(g$data$x, g$data$y)") == r.value("c(m$results$k, m$results$RMSE)")
    assert sum(isinstance(event, Plot) for event in r.run("g + theme_bw()")) == 1
