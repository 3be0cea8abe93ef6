import shutil
from pathlib import Path

import pytest

SAMPLES = Path(__file__).with_name("samples")
DIFFERENT = "names(vals)[!mapply(identical, vals, found)]"


@pytest.fixture(autouse=True)
def samples(r, scratch_folder):
    shutil.copytree(SAMPLES, scratch_folder, dirs_exist_ok=True)
    r.run('source("values.R")')


@pytest.mark.parametrize("file", ["from-r.rds", "from-r-ascii.rds"])
def test_reads_an_object_that_r_saved(r, file):
    assert r.value(f'found <- readRDS("{file}"); {DIFFERENT}') == []


def test_functions_keep_their_environments(r):
    r.run('compiled <- readRDS("from-r-closure.rds"); saveRDS(compiled, "again.rds")')
    assert r.value('c(compiled(), compiled(), readRDS("again.rds")())') == [5, 10, 5]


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


def test_many_objects_do_not_exhaust_the_stack(r):
    r.run('for (i in 1:5000) assign(paste0("x", i), i); save.image()')
    assert r.value('length(load(".RData"))') == [5003]


def test_a_saved_family_still_computes(r):
    assert r.value('saveRDS(binomial(), "f.rds"); readRDS("f.rds")$linkinv(0)') == [0.5]


def test_what_cannot_be_saved_is_named_and_nothing_is_written(r):
    error = r.error('middle <- median; save(vals, middle, file = "out.RData")')
    assert "package's function" in error.message and "'middle'" in error.hint
    assert not Path("out.RData").exists()


def test_the_wrong_reader_points_to_the_right_one(r):
    assert "load(" in r.error('readRDS("from-r.RData")').hint
    assert "readRDS(" in r.error('load("from-r.rds")').hint


def test_a_damaged_file_is_called_so(r):
    Path("cut.rds").write_bytes(Path("from-r.rds").read_bytes()[:200])
    assert "damaged" in r.error('readRDS("cut.rds")').hint
