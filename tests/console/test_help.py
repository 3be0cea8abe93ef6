import pytest

from rlike import Interpreter
from rlike.library.utils.help.arguments import argument_lines, glossary
from rlike.library.utils.help.examples import Examples, description_of, shared_examples
from rlike.library.utils.help.pages import all_exports
from rlike.runtime.events import Note, Warned

with Interpreter().active():
    EXPORTS = all_exports()
    EXAMPLES = dict(zip(EXPORTS, map(Examples(EXPORTS).of, EXPORTS), strict=True))

ONE_FOR_EACH_EXAMPLE = {found.code: export for export, found in reversed(EXAMPLES.items()) if found}


def label(export):
    return f"{export.package}::{export.name}"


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


def test_an_example_attaches_its_package_only_while_it_runs(r):
    assert r.notes("example(lda)") == []
    assert "package:MASS" not in r.value("search()")


def test_a_page_explains_the_arguments(r):
    page = r.output("?merge")
    assert "  by.x, by.y  " in page
    assert "a data frame of cases to predict" in r.output("?predict")


def test_a_page_says_which_arguments_rlike_refuses(r):
    assert "Not in rlike: method" in r.output("?lm")


@pytest.mark.parametrize(
    "name, code", [("predict.lda", "lda("), ("median.default", "median("), ("attr<-", "attr(")]
)
def test_a_method_or_a_setter_borrows_an_example(r, name, code):
    assert code in r.output(f"?`{name}`").partition("\nExample")[2]


@pytest.mark.parametrize("package", sorted({export.package for export in EXPORTS}))
def test_every_name_has_a_description_and_an_example(package):
    own = [export for export in EXPORTS if export.package == package]
    assert [export.name for export in own if not description_of(export)] == []
    assert [export.name for export in own if EXAMPLES[export] is None] == []


def test_every_function_can_list_its_arguments(r):
    with r.active():
        lines = [line for export in EXPORTS if export.usage for line in argument_lines(export)]
    assert max(map(len, lines)) <= 80


def test_the_headings_name_things_that_exist():
    names = {export.name for export in EXPORTS} | {"", "Math", "Ops", "Summary"}
    headed = {topic for example in shared_examples() for topic in example.topics}
    assert {*headed, *glossary()} - names == set()


@pytest.mark.parametrize("export", ONE_FOR_EACH_EXAMPLE.values(), ids=label)
def test_every_example_runs_cleanly(r, export):
    events = r.run(f'set.seed(1); example(`{export.name}`, package = "{export.package}")')
    assert [event for event in events if isinstance(event, Note | Warned)] == []
