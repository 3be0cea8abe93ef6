import sys
from importlib import metadata

import pytest

from rlike.console.cli import main
from rlike.plugin import discovery
from rlike.runtime.session import OUTSIDE_CODE


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install a plugin for this test alone, from its source text."""
    site, modules = tmp_path / "site", []
    site.mkdir()
    monkeypatch.syspath_prepend(site)

    def add(name, source):
        modules.append(module := f"rlike_{name}")
        (site / f"{module}.py").write_text(source, encoding="utf-8")
        info = site / f"{module}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: rlike-{name}\nVersion: 1.0\n", encoding="utf-8")
        (info / "entry_points.txt").write_text(f"[rlike]\n{name} = {module}\n", encoding="utf-8")
        metadata.MetadataPathFinder().invalidate_caches()
        sys.path_importer_cache.pop(str(site), None)
        discovery.installed_plugins.cache_clear()

    yield add
    for module in modules:
        sys.modules.pop(module, None)
    OUTSIDE_CODE.clear()
    discovery.installed_plugins.cache_clear()


@pytest.fixture
def simple(install):
    """Install the model `toy`, from the source of its `fit` and `predict`."""

    def add(functions, usage="toy(formula, data)", task="regression", **others):
        install(
            "toy",
            f"import numpy as np\nimport rlike\nfrom rlike.plugin.api import *\n{functions}\n"
            "@rlike.hookimpl\ndef rlike_models():\n"
            f"    return [simple_model({usage!r}, title='toy model', task={task!r},"
            f" fit=fit, predict=predict, **{others!r})]\n",
        )

    return add


@pytest.fixture
def command(capsys):
    return lambda *argv: (main(list(argv)), *capsys.readouterr())
