import pytest

from rlike.library.utils.help import shared_examples


@pytest.mark.parametrize("code", ["?sd", "?'sd'", "?stats::sd", "?sd()", "help(sd)", "help('sd')"])
def test_a_page_gives_package_and_usage(r, code):
    page = r.output(code)
    assert page.startswith("sd {stats}\n")
    assert "sd(x, na.rm = FALSE)" in page


def test_a_plugin_page_says_which_library_to_load(r):
    assert "library(neuralnet)\n  neuralnet(formula, data" in r.output("?neuralnet")


def test_a_generic_lists_its_methods(r):
    assert "summary.data.frame" in r.output("?summary")


def test_search(r):
    assert "stats::sd " in r.output("??'standard deviation'")
    assert r.output("??zzzz") == "No help pages match ‘zzzz’.\n"


def test_a_misspelt_topic(r):
    assert r.notes("?sumary") == ["Did you mean ?summary"]


def test_an_example_leaves_the_workspace_alone(r):
    assert "[1] 358\n" in r.output("sales <- 1; example(sum)")
    assert r.value("sales") == [1]


def test_every_example_uses_its_function():
    assert [name for name, code in shared_examples().items() if f"{name}(" not in code] == []


@pytest.mark.parametrize("name", {code: name for name, code in shared_examples().items()}.values())
def test_every_example_runs(r, name):
    assert any(line[:1] not in ">+" for line in r.output(f"example({name})").splitlines())
