"""A plugin's faults are reported under its name, and the contract finds a model's."""

import pytest

from rlike.plugin.api import Double, as_double, call, model_kinds
from rlike.runtime.events import Message
from rlike.testing import Breach, checks_of

HOOK = "import rlike, sys\nfrom rlike.plugin.api import *\n@rlike.hookimpl\ndef "
THIEF = """rlike_modules():
    return [sys.modules[__name__]]
@builtin("lm(formula, data)", "sd(x)", package="stats")
def mine():
    return 0
"""


@pytest.mark.parametrize(
    "source, said",
    [
        ("import not_installed", "could not be loaded: ModuleNotFoundError"),
        ("def broken(", "could not be loaded: SyntaxError"),
        ("raise SystemExit(3)", "could not be loaded: SystemExit"),
        (HOOK + "rlike_modles(): pass", "unknown hook 'rlike_modles'"),
        (HOOK + "rlike_models(extra): pass", "could not be loaded"),
        (HOOK + "rlike_models(): yield 1 / 0", "failed in rlike_models: ZeroDivisionError"),
        (HOOK + "rlike_models(): return ['lm']", "returned a str"),
        (HOOK + "rlike_packages(): return ['car']", "failed in rlike_packages"),
        (HOOK + "rlike_models(): return [ModelKind('f', 'p', 'lm', '', [])]", "class lm"),
        (HOOK + THIEF, "claims stats::lm, which plugin 'regression' provides"),
        (HOOK + THIEF, "claims stats::sd, which rlike provides"),
    ],
)
def test_a_faulty_plugin_is_named_and_the_rest_work(install, r, command, source, said):
    install("aaa", source)
    events = r.run("length(coef(lm(mpg ~ wt, mtcars)))")
    assert events.text == "[1] 2\n"
    messages = [event.text for event in events if isinstance(event, Message)]
    assert any(text.startswith("Plugin 'aaa'") and said in text for text in messages), messages
    assert "PROBLEM: Plugin 'aaa'" in command("plugin", "list")[1]
    assert command("plugin", "check", "aaa")[0] == 1


@pytest.mark.parametrize(
    "fit, predict, said",
    [
        ("{'a': 1 / 0}", "x[:, 0]", "Plugin 'toy' failed in toy(): ZeroDivisionError"),
        ("{}", "model['a']", "Plugin 'toy' failed in toy(): KeyError"),
        ("[1]", "x[:, 0]", "toy() has a bug: fit() must return a dict"),
        ("{'call': 1}", "x[:, 0]", "returned 'call'"),
        ("{}", "x[:3, 0]", "must return an array of shape (32,), not (3,)"),
        ("{}", "['a'] * len(x)", "toy() has a bug: predict() must return numbers"),
    ],
)
def test_a_bug_in_fit_or_predict_is_laid_at_the_plugins_door(simple, r, fit, predict, said):
    simple(f"def fit(x, y): return {fit}\ndef predict(model, x): return {predict}")
    assert said in r.error("toy(mpg ~ wt, mtcars)").message
    assert r.value("1 + 1") == [2]


def test_a_usage_that_fit_cannot_serve_is_reported_on_loading(simple, command):
    simple("def fit(x, y): pass\npredict = fit", usage="toy(formula, data, k = 1)")
    status, out, _ = command("plugin", "check", "toy")
    assert status == 1
    assert "the argument 'k', but fit() has no such parameter" in " ".join(out.split())


def test_check_finds_a_declaration_that_could_never_be_called(install, command):
    install(
        "aaa",
        HOOK
        + THIEF.replace('"lm(formula, data)", "sd(x)"', '"f(x)"').replace("mine()", "f(z: int)"),
    )
    status, out, _ = command("plugin", "check", "aaa")
    assert status == 1
    assert "declares f() wrongly" in out


def right(model, rows):
    return as_double(call("predict", model, rows))


def by_position(model, rows):
    return Double(right(model, rows).data + len(rows.names[0]))


def rescaled_on_new_rows(model, rows):
    return Double(right(model, rows).data - right(model, rows).data.mean())


def dropping_rows(model, rows):
    return right(model, call("na.omit", rows))


def filling_in_columns(model, rows):
    return right(model, rows if rows.get("hp") else call("cbind", rows, hp=100.0))


def by_level_codes(model, rows):
    codes = as_double(call("as.integer", call("as.factor", rows.get("cyl"))))
    return Double(right(model, rows).data + codes.data)


def crashing_on_text(model, rows):
    rows.get("wt").data.astype(float)
    return right(model, rows)


@pytest.mark.parametrize(
    "predict, promise",
    [
        (by_position, "matches columns by name"),
        (rescaled_on_new_rows, "predicts one case as among many"),
        (dropping_rows, "keeps rows in line around a missing value"),
        (filling_in_columns, "names a missing column"),
        (by_level_codes, "encodes categories as in training"),
        (crashing_on_text, "names a column of text for numbers"),
    ],
)
def test_the_contract_catches_a_classic_bug(predict, promise):
    lm = next(kind for kind in model_kinds() if kind.name == "lm")
    check = next(c for c in checks_of([lm._replace(predict=predict)]) if c.promise == promise)
    with pytest.raises(Breach):
        check.run()


def test_the_contract_catches_an_unseeded_fit(simple, command):
    simple(
        "def fit(x, y): return {'a': np.random.default_rng().random()}\n"
        "def predict(model, x): return x[:, 0] * model['a']"
    )
    status, out, _ = command("plugin", "check", "toy")
    assert (status, out.count("FAILED")) == (1, 1)
    assert "FAILED repeats under one seed" in out
