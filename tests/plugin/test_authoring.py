"""An outsider's path: start a plugin, install it, follow the tutorial."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "plugin-tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.DOTALL)


def python(*argv, stdin=""):
    """Run a module where the plugins that `pip_install` added can be found."""
    env = {**os.environ, "PYTHONPATH": str(Path("site").resolve())}
    done = subprocess.run(
        [sys.executable, "-m", *argv], env=env, input=stdin, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip_install(folder):
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check")
    python("pip", "install", *offline, "--target", "site", f"./{folder}")


def test_a_new_plugin_installs_and_passes_its_own_tests(command):
    assert command("plugin", "new", "my_ridge")[0] == 0
    assert "pip install -e ./my_ridge" in command("plugin", "check", "my_ridge")[2]
    pip_install("my_ridge")
    assert re.search(r"\b2\d passed", python("pytest", "-q", "my_ridge"))


def test_the_tutorial_does_what_it_says(command):
    command("plugin", "new", "centroid")
    model, own_test, teaching = blocks("python")
    Path("centroid/rlike_centroid/__init__.py").write_text(model + teaching, encoding="utf-8")
    tests = Path("centroid/tests/test_centroid.py")
    contract = tests.read_text(encoding="utf-8").partition("def test_no_penalty")[0]
    tests.write_text(contract + own_test, encoding="utf-8")
    pip_install("centroid")
    printed = python("rlike", "-e", "\n".join(blocks("r")))
    assert re.sub(r" +\n", "\n", printed) == "".join(blocks("text"))
    assert "FAILED" not in python("rlike", "plugin", "check", "centroid")
    assert "failed" not in python("pytest", "-q", "centroid")


@pytest.mark.parametrize("name", ["my-model", "2fast", "../up", "if", "lm", "regression", "é", ""])
def test_an_unusable_name_writes_nothing(command, name):
    status, _, err = command("plugin", "new", name)
    assert (status, err[:6]) == (1, "Error:")
    assert not [path for path in Path().iterdir() if path.name != ".home"]


def test_an_existing_folder_is_left_alone(command):
    Path("ridge").mkdir()
    assert command("plugin", "new", "ridge")[0] == 1
    assert not list(Path("ridge").iterdir())


def test_list_and_check_know_the_bundled_models(command):
    assert "model stats::lm: linear regression, for regression" in command("plugin", "list")[1]
    assert command("plugin", "check", "stats::lm")[0] == 0
    assert "Did you mean 'neuralnet'?" in command("plugin", "check", "neuralnett")[2]


def test_the_references_function_and_data_set_work(install, r):
    reference = (DOCS / "plugins.md").read_text(encoding="utf-8")
    imports = "import sys, rlike, pandas as pd\nfrom rlike.plugin.api import *\n"
    install("shop", imports + re.findall(r"```python\n(.*?)```", reference, re.DOTALL)[0])
    assert r.value("library(shop); markup(costs$cost, 1)") == [8, 19, 24]
