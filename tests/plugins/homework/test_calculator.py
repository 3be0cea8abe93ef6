"""Workbooks, with their inputs changed and then recalculated, against `predict`."""

import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import formulas
import openpyxl
import pytest

from rlike import Interpreter

SETUP = """
library(neuralnet); library(caret); options(rlike.notes = FALSE)
d <- transform(mtcars, gear = c("Auto", "auto", 'a"*')[gear - 2], heavy = wt > 3.3,
               grade = ordered(cyl))
odd <- data.frame(`=1+1` = d$wt, `=A1` = ifelse(d$am == 1, "=2+2", "<r>x</r>"), y = d$mpg,
                  check.names = FALSE)
s <- scale(mtcars)
p <- preProcess(mtcars, "range")
rescaled <- function(new) as.data.frame(scale(new, attr(s, "scaled:center")[names(new)],
                                              attr(s, "scaled:scale")[names(new)]))
ranged <- function(new) predict(p, replace(mtcars[1, ], names(new), new))
"""


class Case(NamedTuple):
    model: str
    inputs: dict
    expected: str = "predict(m, new, type = 'response')"
    arguments: str = ""


PASSENGER = {"age": 7.5, "gender": "female", "pclass": 3}
SURVIVAL = "survived ~ age * gender + factor(pclass)"
CASES = {
    "logit": Case(f"glm({SURVIVAL}, binomial, titanic)", PASSENGER),
    "probit": Case(f"glm({SURVIVAL}, binomial(probit), titanic)", PASSENGER),
    "cloglog": Case("glm(am ~ wt, binomial(cloglog), d)", {"wt": 3.1}),
    "extreme": Case("glm(am ~ wt, binomial, d)", {"wt": -900}),
    "first_class": Case(
        "glm(am ~ wt, binomial, d)",
        {"wt": 3},
        "1 - predict(m, new, type = 'response')",
        ", class = 0",
    ),
    "offsets": Case(
        "glm(carb ~ hp + offset(log(wt)), poisson, d)",
        {"hp": 99, "wt": 2.2},
    ),
    "levels": Case(
        "lm(mpg ~ gear * wt + heavy + grade - 1, d)",
        {"gear": "auto", "wt": 2.5, "heavy": True, "grade": "6"},
    ),
    "functions": Case(
        "lm(mpg ~ poly(wt, 3) + log(hp + 1) + I(-qsec^2) + scale(disp) + I(hp > 120)"
        " + ifelse(gear == 'Auto', wt, 0) + poly(drat, 2, raw = TRUE), d)",
        {"wt": 2.9, "hp": 133, "qsec": 17.3, "disp": 201, "gear": "Auto", "drat": 3.3},
    ),
    "relabelled": Case(
        "lm(mpg ~ factor(cyl, labels = c('s', 'm', 'l')) + relevel(factor(gear), 'auto'), d)",
        {"cyl": 8, "gear": 'a"*'},
        "fitted(m)[d$cyl == 8 & d$gear == 'a\"*'][1]",
    ),
    "aliased": Case("lm(mpg ~ wt + I(2 * wt), d)", {"wt": 4.4}),
    "dollars": Case("lm(d$mpg ~ d$wt)", {"wt": 4.4}),
    "text": Case("lm(y ~ ., odd)", {"=1+1": 2.25, "=A1": "<r>x</r>"}),
    "raw_net": Case(
        "neuralnet(am ~ hp + disp, d, 2, linear.output = FALSE, threshold = 1)",
        {"hp": 90000, "disp": -5000},
        "predict(m, new)",
    ),
    "scaled_net": Case(
        "neuralnet(mpg ~ wt + hp, as.data.frame(s), c(2, 2), threshold = 0.3)",
        {"wt": 2.8, "hp": 175},
        "predict(m, rescaled(new)) * sd(d$mpg) + mean(d$mpg)",
        ", scaling = s",
    ),
    "ranged_net": Case(
        "neuralnet(mpg ~ wt + hp, predict(p, mtcars), 2, act.fct = 'tanh', threshold = 0.1)",
        {"wt": 2.8, "hp": 175},
        "predict(m, ranged(new)) * diff(range(d$mpg)) + min(d$mpg)",
        ", scaling = p",
    ),
    "classes_net": Case(
        "neuralnet(Species ~ Petal.Width, iris, 2, linear.output = FALSE, threshold = 1)",
        {"Petal.Width": 1.4},
        "predict(m, new)[, 2]",
        ", class = 'versicolor'",
    ),
    "softplus_net": Case(
        "neuralnet(am ~ wt, d, act.fct = function(x) log(1 + exp(x)), threshold = 1)",
        {"wt": 2},
        "predict(m, new)",
    ),
}


def named_cell(book, name):
    ((sheet, address),) = book.defined_names[name].destinations
    return book[sheet][address.replace("$", "")]


def enter(book, inputs):
    """Type into the cell beside each predictor's label."""
    for name in book.defined_names:
        if name.startswith("in_"):
            cell = named_cell(book, name)
            cell.value = inputs[cell.offset(column=-1).value]
            if isinstance(cell.value, str):
                cell.data_type = "s"


class Prepared(NamedTuple):
    written: Path
    changed: Path
    prediction: float
    corner: float | None
    """What the table's first cell should be, once the inputs are changed."""


def prepare(r, name, folder):
    case, written = CASES[name], folder / f"{name}.xlsx"
    r["file"] = str(written)
    r.run(f"set.seed(1); m <- {case.model}; write_calculator(m, file{case.arguments})")
    book = openpyxl.load_workbook(written)
    enter(book, case.inputs)
    book.save(folder / f"changed_{name}.xlsx")

    def predicted(inputs):
        for position, value in enumerate(inputs.values()):
            r[f"v{position}"] = value
        columns = ", ".join(f"`{column}` = v{i}" for i, column in enumerate(inputs))
        r.run(f"new <- data.frame({columns}, check.names = FALSE)")
        return r.evaluate(case.expected).tolist()[0]

    table = book["Sensitivity"]
    margins = {table["A5"].value: table["A6"].value, table["B4"].value: table["B5"].value}
    margins.pop(None, None)
    corner = None if name == "relabelled" else predicted(case.inputs | margins)
    return Prepared(written, folder / f"changed_{name}.xlsx", predicted(case.inputs), corner)


@pytest.fixture(scope="module")
def workbooks(tmp_path_factory):
    r, folder = Interpreter(), tmp_path_factory.mktemp("workbooks")
    r.run(SETUP)
    return {name: prepare(r, name, folder) for name in CASES}


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-9)


def calculated(path, *cells):
    """By the `formulas` library, which reads only what the cells depend on."""
    keys = [f"'[{path.name}]{sheet.upper()}'!{address}" for sheet, address in cells]
    model = formulas.ExcelModel()
    model.basedir = str(path.parent)
    results = model.from_ranges(*keys).finish().calculate()
    return [results[key].value[0, 0] for key in keys]


@pytest.mark.parametrize("name", CASES)
def test_the_formulas_agree_with_predict(workbooks, name):
    book = workbooks[name]
    prediction, corner = calculated(book.changed, ("Calculator", "B5"), ("Sensitivity", "B6"))
    assert prediction == close_to(book.prediction)
    assert book.corner is None or corner == close_to(book.corner)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_agrees_with_predict_and_with_the_stored_results(workbooks, tmp_path):
    for name, book in workbooks.items():
        openpyxl.load_workbook(book.written).save(f"{name}.xlsx")  # drops the stored results
    files = [*Path().glob("*.xlsx"), *(book.changed for book in workbooks.values())]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *files], check=True, capture_output=True, timeout=240)
    for name, book in workbooks.items():
        changed = openpyxl.load_workbook(Path("out", book.changed.name), data_only=True)
        assert named_cell(changed, "prediction").value == close_to(book.prediction), name
        assert book.corner is None or changed["Sensitivity"]["B6"].value == close_to(book.corner)
        fresh = openpyxl.load_workbook(f"out/{name}.xlsx", data_only=True)
        stored = openpyxl.load_workbook(book.written, data_only=True)
        for sheet in stored:
            for cell in (cell for row in sheet for cell in row if isinstance(cell.value, float)):
                assert fresh[sheet.title][cell.coordinate].value == close_to(cell.value), name


def test_a_viewer_that_does_not_recalculate_sees_the_numbers(r):
    r.run("m <- lm(mpg ~ wt * hp, mtcars); write_calculator(m, 'm.xlsx', at = list(wt = 3))")
    book = openpyxl.load_workbook("m.xlsx", data_only=True)
    assert sorted(book.defined_names) == ["in_hp", "in_wt", "prediction"]
    assert named_cell(book, "in_wt").value == 3
    (expected,) = r.value("predict(m, data.frame(wt = 3, hp = 123))")
    assert named_cell(book, "prediction").value == close_to(expected)


def test_the_table_has_a_colour_scale_and_a_chart(workbooks):
    book = openpyxl.load_workbook(workbooks["probit"].written)
    table = book["Sensitivity"]
    assert [rule.type for area in table.conditional_formatting for rule in area.rules] == [
        "colorScale"
    ]
    assert [len(chart.series) for chart in table._charts] == [2]
    assert any("NORM.S.DIST(" in str(cell.value) for cell in book["Calculator"]["D"])


def test_a_name_that_looks_like_a_formula_stays_text(workbooks):
    book = openpyxl.load_workbook(workbooks["text"].written)
    cells = [cell for sheet in book for row in sheet for cell in row]
    for text in ("=1+1", "=A1", "=2+2", "<r>x</r>"):
        assert {cell.data_type for cell in cells if cell.value == text} == {"s"}


@pytest.mark.parametrize("mistake", [{"gender": "Female"}, {"pclass": 4}, {"age": "old"}])
def test_an_input_that_the_model_cannot_take_gives_no_number(workbooks, tmp_path, mistake):
    book = openpyxl.load_workbook(workbooks["logit"].written)
    enter(book, PASSENGER | mistake)
    book.save("typo.xlsx")
    assert str(*calculated(tmp_path / "typo.xlsx", ("Calculator", "B5"))) == "#N/A"


@pytest.mark.parametrize("term", ["cut(hp, 3)", "I(hp - mean(hp))", "rank(hp)", "as.numeric(g)"])
def test_a_term_without_a_formula_is_refused_by_name(r, term):
    Path("m.xlsx").write_text("old", encoding="utf-8")
    r.run(f"m <- lm(mpg ~ wt + {term}, transform(mtcars, g = factor(cyl)))")
    assert term in r.error("write_calculator(m, 'm.xlsx')").message
    assert Path("m.xlsx").read_text(encoding="utf-8") == "old"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("write_calculator(lm(mpg ~ wt, mtcars), 'm.csv')", "must end in .xlsx"),
        ("write_calculator(lm(mpg ~ wt, mtcars), 'no/m.xlsx')", "cannot open"),
        ("write_calculator(lm(mpg ~ 1, mtcars), 'm.xlsx')", "no predictors"),
        ("write_calculator(lm(mpg ~ wt, mtcars, offset = am), 'm.xlsx')", "offset = am"),
        ("write_calculator(mtcars, 'm.xlsx')", "not a fitted model"),
        ("write_calculator(MASS::lda(Species ~ ., iris), 'm.xlsx')", "discriminant"),
    ],
)
def test_mistakes_are_named(r, code, message):
    assert message in r.error(code).message


def test_restricted_code_writes_no_workbook():
    code = "write_calculator(lm(mpg ~ wt, mtcars), 'm.xlsx')"
    (failure,) = Interpreter(restricted=True).run(code, on_error="stop")
    assert failure.error.message == "files cannot be used here"
