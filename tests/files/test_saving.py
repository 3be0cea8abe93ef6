import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).with_name("samples")
DIFFERENT = "names(vals)[!mapply(identical, vals, found)]"


@pytest.fixture(autouse=True)
def samples(r, scratch_folder):
    shutil.copytree(SAMPLES, scratch_folder, dirs_exist_ok=True)
    r.run('source("values.R")')


def test_reads_an_object_that_r_saved(r):
    assert r.value(f'found <- readRDS("from-r.rds"); {DIFFERENT}') == []


def test_loads_a_workspace_that_r_saved(r):
    assert r.value('found <- vals; rm(vals, square); load("from-r.RData")') == ["vals", "square"]
    assert r.value(DIFFERENT) == []
    assert r.value("square(3)") == [9]


def test_a_saved_workspace_comes_back(r):
    r.run('save.image(); found <- vals; rm(vals, square); load(".RData")')
    assert r.value(DIFFERENT) == []
    assert r.value("square(3)") == [9]


@pytest.mark.parametrize(
    "model",
    [
        "lm(mpg ~ wt, mtcars)",
        "glm(am ~ wt, binomial(probit), mtcars)",
        "neuralnet::neuralnet(am ~ wt, mtcars)",
    ],
)
def test_a_saved_model_still_predicts(r, model):
    r.run(f'set.seed(1); m <- {model}; saveRDS(m, "m.rds")')
    assert r.value('identical(predict(readRDS("m.rds"), mtcars), predict(m, mtcars))') == [True]


def test_a_saved_family_still_computes(r):
    assert r.value('saveRDS(binomial(), "f.rds"); readRDS("f.rds")$linkinv(0)') == [0.5]


def test_what_cannot_be_saved_is_named_and_nothing_is_written(r):
    error = r.error('scope <- new.env(); save(vals, scope, file = "out.RData")')
    assert "environment" in error.message and "'scope'" in error.hint
    assert not Path("out.RData").exists()


def test_the_wrong_reader_points_to_the_right_one(r):
    assert "load(" in r.error('readRDS("from-r.RData")').hint
    assert "readRDS(" in r.error('load("from-r.rds")').hint


def test_a_damaged_file_is_called_so(r):
    Path("cut.rds").write_bytes(Path("from-r.rds").read_bytes()[:200])
    assert "damaged" in r.error('readRDS("cut.rds")').hint
