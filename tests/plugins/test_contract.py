import pytest

from rlike import Interpreter
from rlike.plugin.api import model_kinds
from rlike.plugin.discovery import installed_plugins
from rlike.testing import checks_of


@pytest.mark.parametrize("check", checks_of(model_kinds()), ids=str)
def test_model_contract(check):
    check.run()


def test_every_plugin_loads_and_every_model_has_an_example():
    Interpreter().run("library(stats)")
    assert list(installed_plugins().problems) == []
    assert [str(kind) for kind in model_kinds() if not kind.examples] == []
