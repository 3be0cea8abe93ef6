"""Loops that are compiled once the work is large, and the threads that run them."""

import importlib
import sys
import threading

import numpy as np
import pytest

from rlike.kernels import Loop, in_parallel

SUMMING = """
from rlike.kernels import Loop
from terms import term

@Loop
def total(x):
    found = 0.0
    for i in range(len(x)):
        found += term(x[i])
    return found
"""


def test_a_little_work_runs_as_python(monkeypatch):
    monkeypatch.setattr(Loop, "steps_so_far", 0.0)
    kind_of = Loop(lambda x: type(x))
    Loop.expect(1000)
    assert kind_of(np.ones(2)) is memoryview


def test_a_change_to_a_helper_in_another_file_is_not_hidden_by_the_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(Loop, "steps_so_far", np.inf)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "summing.py").write_text(SUMMING, encoding="utf-8")
    for term, expected in (("x", 5), ("x * x", 13)):
        (tmp_path / "terms.py").write_text(f"def term(x): return {term}", encoding="utf-8")
        importlib.invalidate_caches()
        assert importlib.import_module("summing").total(np.array([2.0, 3.0])) == expected
        del sys.modules["summing"], sys.modules["terms"]


@pytest.mark.parametrize("cells, on_this_thread", [(10, True), (10**6, False)])
def test_results_come_in_order_with_threads_or_without(cells, on_this_thread):
    results = in_parallel(lambda task: (task, threading.get_ident()), range(50), cells)
    tasks, threads = zip(*results, strict=True)
    assert tasks == tuple(range(50))
    assert (threading.get_ident() in threads) == on_this_thread
