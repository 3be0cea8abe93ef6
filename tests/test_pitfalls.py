"""The traps that students fall into, each put to every model or reader that it can happen in.

The model contract adds, for every model, shuffled and absent columns, unseen levels, text in place
of numbers, and missing values: see `rlike.testing.contract`.
"""

import re
from pathlib import Path

import pytest

from rlike.plugin.api import model_kinds

# Every model


def models(*capabilities, but=None):
    cases = [
        pytest.param((kind, example), id=f"{kind.name}-{example.task}")
        for kind in model_kinds()
        for example in kind.examples[:1]
        if set(capabilities) <= set(kind.capabilities) and kind.name != but
    ]
    return pytest.mark.parametrize("model", cases, indirect=True)


class Model:
    """One registered example, with its data as `d`, to be written in other ways."""

    def __init__(self, r, kind, example):
        self.name, self.fit, self.size = kind.name, example.fit, example.case_size
        self._r = r
        r.run(f"library({kind.package}); d <- {example.data}; set.seed(1)")

    @property
    def formula(self):
        return re.search(r"\((.*?),", self.fit)[1]

    @property
    def variables(self):
        """The response, and then the predictors."""
        return self._r.value(f"all.vars(terms({self.formula}, data = d))")

    def called_with(self, arguments):
        """The same call, with this formula and data."""
        formula, data = arguments.split(", ")
        return self.fit.replace(self.formula, formula).replace("data = d", data)


@pytest.fixture
def model(r, request):
    return Model(r, *request.param)


def words_of(error):
    return f"{error.message} {error.hint}"


@models("formula", "predict", but="neuralnet")  # which stops, as in R, and is tested below
def test_a_formula_with_dollars_predicts_for_the_new_rows(r, model):
    y, *xs = model.variables
    plain = f"{y} ~ {' + '.join(xs)}"
    dollars = f"d${y} ~ {' + '.join(f'd${x}' for x in xs)}"
    predict = "set.seed(1); m <- {}; p <- predict(m, d[c(2, 30), ])".format
    r.run(predict(model.called_with(f"{plain}, data = d")) + "; wanted <- p")
    notes = r.notes(predict(model.called_with(f"{dollars}, data = d")))
    assert r.value("all.equal(unname(unlist(p)), unname(unlist(wanted)))") == [True]
    assert len([note for note in notes if "R would" in note]) == 1


@models("predict")
def test_a_miscased_column_of_new_data_is_named_with_its_neighbour(r, model):
    r.run(f"m <- {model.fit}; new <- head(d, {2 * model.size}); old <- names(new)")
    r.run("names(new) <- chartr('a-zA-Z', 'A-Za-z', old)")
    words = words_of(r.error("predict(m, new)"))
    assert any(name in words and name.swapcase() in words for name in r.value("old"))


@models("predict")
def test_new_rows_given_as_data_are_not_passed_over_in_silence(r, model):
    assert "newdata =" in " ".join(r.notes(f"try(predict({model.fit}, data = d), silent = TRUE)"))


@models("formula")
def test_a_miscased_variable(r, model):
    y, *_, x = model.variables
    assert f"'{x}'" in r.error(model.called_with(f"{y} ~ {x.swapcase()}, data = d")).hint


@models("formula")
def test_a_forgotten_data_argument(r, model):
    y, x, *_ = model.variables
    assert "data = d" in r.error(f"{model.name}({y} ~ {x})").hint


@models("formula")
def test_the_data_before_the_formula(r, model):
    hint = r.error(f"{model.name}(d, {model.formula})").hint
    assert f"{model.name}({model.formula}, data = d)" in hint


@models("formula")
def test_the_name_of_the_data_in_quotes(r, model):
    assert "Write d without" in r.error(model.called_with(f'{model.formula}, data = "d"')).hint


@models()
@pytest.mark.parametrize(("name", "words"), [("sale", "'sales'"), ("df", "function")])
def test_a_wrong_name_for_the_data(r, model, name, words):
    r.run("sales <- d")
    assert words in r.error(re.sub(r"\bd\b", name, model.fit)).hint


@models()
def test_an_empty_subset(r, model):
    assert re.search(r"\b[Nn]o rows", r.error(f"d <- d[0, ]; {model.fit}").hint)


@models()
def test_a_right_fit_gets_no_advice_on_how_it_was_written(r, model):
    notes = r.notes(f"m <- {model.fit}; invisible(capture.output(m, summary(m)))")
    assert [note for note in notes if re.search("NULL|no argument|ignores|formula", note)] == []


# Every reader

SEPARATORS = {
    "read.csv": ",",
    "read.csv2": ";",
    "read.delim": "\t",
    "read.table": " ",
    "readr::read_csv": ",",
}
READERS = list(SEPARATORS)
OPENERS = [*READERS, "readxl::read_excel", "readRDS", "load", "readLines", "source"]


def read(reader, text):
    """Code that reads this text, with | standing for the reader's separator."""
    Path("d.csv").write_text(text.replace("|", SEPARATORS[reader]), encoding="utf-8")
    return f'd <- {reader}("d.csv"{", header = TRUE" * (reader == "read.table")})'


@pytest.mark.parametrize("reader", OPENERS)
@pytest.mark.parametrize(
    ("argument", "hint"),
    [
        ("loans.csv", '"loans.csv"'),
        ('"loan.csv"', '"loans.csv"'),
        ('"rates.csv"', '"data/rates.csv"'),
        ('"titanic.csv"', "use it by name"),
        ('"C:/users/…/Results.csv"', "placeholder"),
        (r'"D:\temp\new.csv"', '"D:/temp/new.csv"'),
        (r'"C:\Users\me\a.csv"', "C:/Users/me/a.csv"),
        ('"data"', "is a folder"),
    ],
)
def test_a_file_that_will_not_open(r, reader, argument, hint):
    Path("data").mkdir()
    Path("data/rates.csv").touch()
    Path("loans.csv").touch()
    assert hint in r.error(f"{reader}({argument})").hint


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("separator", [",", ";"])
def test_another_separator_still_gives_the_table(r, reader, separator):
    notes = r.notes(read(reader, "a|b\n1|2\n3|4\n".replace("|", separator)))
    assert r.value("c(d$a, d$b)") == [1, 3, 2, 4]
    assert len(notes) == (separator != SEPARATORS[reader])


@pytest.mark.parametrize("reader", [name for name in READERS if SEPARATORS[name] != " "])
def test_a_title_above_the_header_is_passed_over(r, reader):
    (note,) = r.notes(read(reader, "Sales report\n\na|b\n1|2\n3|4\n"))
    assert "skip = 2" in note
    assert r.value("c(d$a, d$b)") == [1, 3, 2, 4]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("cell", ["$12", "12%", "n/a"])
def test_numbers_read_as_text(r, reader, cell):
    notes = r.notes(read(reader, f"cost|rate\n5|1\n6|2\n{cell}|{cell}\n"))
    assert [cell in note for note in notes] == [True, True]
    assert "'cost'" in notes[0] and "'rate'" in notes[1]


# R goes on, and gives a wrong answer

NET = """
library(neuralnet); set.seed({})
net <- neuralnet(survived ~ age + gendernum + pclass + siblingspouse, titanic, hidden = 3,
                 linear.output = FALSE, threshold = 0.01)
"""


def test_a_net_takes_shuffled_columns_by_name_and_a_bare_matrix_by_position(r):
    r.run(NET.format(1))
    columns = 'c("gendernum", "age", "pclass", "siblingspouse")'
    (note,) = r.notes(f"out <- compute(net, titanic[{columns}])$net.result")
    assert "by position" in note
    assert r.value("sum(round(out) == titanic$survived)") == [861]
    for inputs in ("net$covariate[, 4:1]", "unname(net$covariate)"):
        assert r.value(f"predict(net, {inputs})") == pytest.approx(r.value("out"))


def test_a_nets_outputs_follow_the_levels_whatever_the_row_order(r):
    notes = r.notes("""
        library(neuralnet); set.seed(1); d <- iris[150:1, ]
        net <- neuralnet(Species ~ Petal.Width, d, hidden = 2, linear.output = FALSE,
                         threshold = 0.1)
    """)
    assert "mixes them up" in notes[0]
    assert r.value("mean(levels(d$Species)[max.col(predict(net, d))] == d$Species)")[0] > 0.9


@pytest.mark.parametrize("column", ["d$speed", 'd[["speed"]]', 'd[, "speed"]', "d[, 1]"])
def test_every_way_to_name_the_table_in_a_formula(r, column):
    code = f"d <- cars; predict(lm(d$dist ~ log({column})), data.frame(speed = 10))"
    assert r.value(code) == r.value("predict(lm(dist ~ log(speed), d), data.frame(speed = 10))")
    assert "R would ignore newdata" in r.notes(code)[0]


def test_naive_bayes_smooths_text_as_a_factor(r):
    (note,) = r.notes("m <- e1071::naiveBayes(survived ~ gender + embarked, titanic, laplace = 1)")
    assert "gender and embarked" in note
    assert r.value("rowSums(m$tables$gender)") == pytest.approx([1, 1])


# R's result, with a note

SETUP = """
for (package in c("MASS", "caret", "e1071", "neuralnet", "rpart", "randomForest"))
  library(package, character.only = TRUE)
d <- titanic
m <- glm(survived ~ age + gendernum, binomial, d)
p <- predict(m, type = "response")
"""
CLASSES = "factor(round(p)), factor(d$survived)"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("predict(m, d) > 0.5", "log-odds"),
        ("d$p <- predict(m); ifelse(0.3 <= d$p, 1, 0)", "log-odds"),
        ("predict(update(m, family = binomial(probit))) > 0.5", 'type = "response"'),
        (f"confusionMatrix({CLASSES})", '"0" is being counted'),
        ('step(m, direction = "forward")', "y ~ 1"),
        ('stepAIC(m, direction = "forward")', "y ~ 1"),
        ("glm(mpg > 20 ~ mpg, binomial, mtcars)", "mpg separates"),
        ("glm(am ~ factor(gear), binomial, mtcars)", "where it is '3'"),
        ("glm(am ~ mpg + wt + hp + qsec, binomial, mtcars)", "Together"),
        ("glm(c(0, 1, 0, 1, 1, 1) ~ c(1:5, 200), binomial)", "1 row is merely extreme"),
        ("car::vif(lm(mpg ~ ., mtcars))", "disp goes with wt"),
        ("car::vif(lm(mpg ~ wt * hp, mtcars))", "An interaction inflates"),
        pytest.param(NET.format(2), "no better", id="a net at the base rate"),
        ("net <- neuralnet(mpg ~ wt, mtcars, stepmax = 2)", "threshold"),
        ('write.table(women, "w.csv", sep = ",")', "write.csv"),
        ("glm(survived ~ age, data = d)", "family = binomial"),
        ("lm(fare ~ age + age^2, d)", "I(age^2)"),
        ("lm(fare ~ age, pclass, data = d)", "Join predictors with +"),
        ("predict(m, age = 30, gendernum = 1)", "newdata ="),
        ("randomForest(mpg ~ wt, mtcars, ntrees = 5)", "ntree?"),
        ("d$Age", "d$age?"),
        ('d[["Age"]]', "d$age?"),
        ("table(d$sex)", "names(d)"),
        ("summary(lm(fare ~ age, d))$rsquared", "$r.squared?"),
        ('subset(d, gender == "Male")', '"male"?'),
        ('d[d$age > 30 & d$gender == "Male", ]', '"male"?'),
        ("d[d$fare == NA, ]", "is.na(d$fare)"),
        ("sum(d$fare, rm.na = TRUE)", "na.rm?"),
        ("mean(d$gender)", '"male"'),
        ("factor(d$pclass) * 2", "as.numeric(as.character("),
        ("as.numeric(factor(c(10, 20)))", "10 becomes 1"),
        ('as.numeric(c("3", "$1,200"))', '"$1,200"'),
        ('factor(d$gender, levels = c("Male", "female"))', '"male" became NA'),
    ],
)
def test_a_result_that_would_be_misread_gets_one_note(r, code, words):
    r.run(SETUP)
    (note,) = r.notes(code)
    assert words in note


@pytest.mark.parametrize(
    "code",
    [
        "p > 0.5",
        "predict(m) > 0",
        "predict(m) > qlogis(0.7)",
        "plogis(predict(m)) > 0.5",
        "car::vif(m)",
        f'confusionMatrix({CLASSES}, positive = "0")',
        'step(lm(mpg ~ 1, mtcars), ~ wt, direction = "forward")',
        'write.table(women, "w.csv", sep = ",", row.names = FALSE)',
        "glm(survived ~ age, gaussian, d)",
        "lm(fare ~ (age + pclass)^2 + I(age^2), d)",
        "lm(mpg ~ .^2, mtcars[1:3])",
        "predict(lm(d$fare ~ d$age), d)",
        "is.null(d$age2)",
        'account <- structure(new.env(), class = "account"); account$balance',
        'd$age2[d$age < 18] <- "child"',
        "d$name <- NULL; d$name",
        'd[d$gender == "male" & d$age > 99, ]',
        'subset(d, embarked == "Liverpool")',
        "as.numeric(factor(d$survived)) - 1",
        "c(recursiv = 1); list(na_rm = 1); data.frame(rownames = 1)",
    ],
)
def test_correct_code_gets_no_note(r, code):
    r.run(SETUP)
    assert r.notes(code) == []


@pytest.mark.parametrize(
    "loop",
    [
        "for (cutoff in c(0.2, 0.4, 0.6)) predict(m) > cutoff",
        'for (level in c("a", "b")) { f <- factor("z"); f[1] <- level }',
        'sapply(c("gender", "name"), function(column) mean(d[[column]]))',
    ],
)
def test_a_loop_gets_a_note_once_though_its_text_varies(r, loop):
    r.run(SETUP)
    assert len(r.notes(loop)) == 1


def test_two_slips_in_one_statement_get_a_note_each(r):
    assert len(r.notes("{ mean(titanic$gender); mean(titanic$name) }")) == 2


# R's error, with a hint


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("subset(d, pclass = 1)", "pclass == 1"),
        ("d[d$pclass = 1, ]", "'=='"),
        ("glm(Survived ~ age, binomial, d)", "'survived'"),
        ('read.csv("https://example.invalid/a.csv")', "Download"),
        ("sumary(m)", "summary()"),
        ("glm(gender ~ age, binomial, d)", "factor(gender)"),
        ("neuralnet(survived ~ gender, d)", "'gender' holds categories"),
        ("neuralnet(d$survived ~ d$age, d)", "age, not d$age"),
        ("confusionMatrix(round(p), d$survived)", "factor(..., levels =)"),
        ("glm(survived ~ age gendernum, binomial, d)", "'+'"),
        ("summary(glm(survived ~ age, binomial, d)", "on line 1 is not closed"),
        ("compute(neuralnet(mpg ~ wt, mtcars, stepmax = 2), mtcars)", "stepmax"),
        ("d[d$gender == male, ]", '"male"'),
        ('d[, -c("name", "age")]', "%in%"),
        ("d[createDataPartition(p, p = 0.6), ]", "[[1]]"),
        ("x <- [1, 2]", "c(1, 2)"),
        ("sapply(mean, d)", "sapply(X, FUN, ...)"),
        ("tapply(d$age, d$gender, mean())", "alone: mean"),
        ("aggregate(age ~ gender, d)", "FUN ="),
        ("kmeans(cars, k = 3)", "kmeans(x, centers,"),
        ("glm(survived ~ age, Binomial, d)", "binomial?"),
        ("rpart(survived ~ age, d, method = class)", 'method = "class"'),
        ("predict(logit, d)", "logit"),
        ("predict(glm, d)", "Fit a model first"),
        ("predict(d, m)", "predict(m, d)"),
        ('predict("m", d)', "Write m without"),
        ("predict(summary(m), d)", "not its summary"),
        ("predict(m, d, type = response)", 'type = "response"'),
        ('predict(m, d, type = "class")', "ifelse(p > 0.5"),
        ('predict(rpart(gender ~ age, d), d, type = "response")', 'type = "prob"'),
        ("table(predict(rpart(gender ~ age, d)), d$gender)", 'type = "class"'),
        ("guess <- predict(lda(gender ~ age, d)); table(guess, d$gender)", "guess$class"),
        ("exp(m)", "coef()"),
    ],
)
def test_an_error_says_what_to_do(r, code, words):
    r.run(SETUP)
    assert words in r.error(code).hint


def test_filter_takes_a_single_equals_for_the_slip_that_it_is(r):
    assert "pclass == 1" in words_of(r.error("dplyr::filter(titanic, pclass = 1)"))


def test_an_error_of_the_students_own_gets_no_hint(r):
    assert r.error("sapply(1:2, function(i) stop(\"invalid 'i' argument\"))").hint is None
