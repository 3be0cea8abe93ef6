"""Making a question's R stand on its own, and judging whether GNU R would agree with it."""

from __future__ import annotations

from rlike.runtime.packages import DEFAULT_PACKAGES, OWN_PACKAGE, Catalogue
from rlike.syntax import parse
from rlike.tutor.banks.templates import BankError
from rlike.values import Call, Function, Symbol, Value
from rlike.values.language import name_of, walk

_SAME_DRAWS = frozenset("runif rnorm sample sample.int rlnorm rexp".split())
_OTHER_DRAWS = frozenset(
    "rbinom rpois rbeta rcauchy rchisq rf rgamma rgeom rhyper rlogis rmultinom rnbinom rt rweibull"
    " mvrnorm".split()
)
_OWN_PATH = frozenset("optim nlm nlminb multinom nnet randomForest".split())
"""Optimisers that stop at other digits than R's, and forests that draw other trees."""
_ARBITRARY_SIGNS = {
    "prcomp": {"rotation", "x", "predict"},
    "princomp": {"loadings", "scores", "predict"},
    "lda": {"scaling", "x", "coef"},
    "eigen": {"vectors"},
    "svd": {"u", "v"},
}
"""Functions, and the parts of their results whose signs may differ from R's."""


def missing_libraries(code: str, catalogue: Catalogue) -> list[str]:
    """The packages that R would need attached to run the code, and that it does not attach."""
    nodes = _nodes(code)
    attached = {*DEFAULT_PACKAGES, OWN_PACKAGE}
    for call in _calls_to(nodes, "library", "require"):
        package = name_of(call.args[0]) or ""
        attached |= {package, *catalogue.companions.get(package, ())}
    missing: list[str] = []
    for name in sorted(_called(nodes) - _assigned(nodes)):
        owners = catalogue.owners(name)
        if owners and attached.isdisjoint(owners):
            attached.add(owners[0])
            missing.append(owners[0])
    return missing


def is_portable(code: str, catalogue: Catalogue) -> bool:
    nodes = _nodes(code)
    names = _mentioned(nodes)
    called = _called(nodes) - _assigned(nodes)
    called |= {name_of(call.args[-1]) or "" for call in _calls_to(nodes, "::")}
    return not (
        called & (_OWN_PATH | _OTHER_DRAWS)
        or any(name in called and names & parts for name, parts in _ARBITRARY_SIGNS.items())
        or any(_is_own_function(name, catalogue) for name in called)
    )


def key_code(working: str, key: str) -> str:
    """One expression for the key, with only as much of the working as it needs."""
    steps = steps_towards(working, key)
    if not steps and len(parse(key)) == 1:
        return key
    return "\n".join(["local({", *steps, key, "})"])


def steps_towards(working: str, key: str) -> list[str]:
    needed = _mentioned(_nodes(key))
    steps = []
    for statement in reversed(parse(working)):
        nodes = list(walk(statement.expr))
        if _assigned(nodes) & needed:
            steps.append(statement.span.text)
            needed |= _mentioned(nodes)
    return steps[::-1]


def refuse_draws(code: str) -> None:
    """The working is run more than once, in parts, so it must give the same every time."""
    for name in _called(_nodes(code)) & (_SAME_DRAWS | _OTHER_DRAWS):
        raise BankError(f"{name}() draws at random, so it belongs in 'setup'.")


def _is_own_function(name: str, catalogue: Catalogue) -> bool:
    own = catalogue.owners(name) == [OWN_PACKAGE]
    return own and isinstance(catalogue.export(OWN_PACKAGE, name), Function)


def _nodes(code: str) -> list[Value]:
    return [node for statement in parse(code) for node in walk(statement.expr)]


def _mentioned(nodes: list[Value]) -> set[str]:
    return {name for node in nodes if (name := name_of(node))}


def _called(nodes: list[Value]) -> set[str]:
    return {node.name for node in nodes if isinstance(node, Call) and node.name}


def _calls_to(nodes: list[Value], *names: str) -> list[Call]:
    """Those that have an argument."""
    return [node for node in nodes if isinstance(node, Call) and node.name in names and node.args]


def _assigned(nodes: list[Value]) -> set[str]:
    targets = (call.args[0] for call in _calls_to(nodes, "<-", "=", "<<-"))
    return {root.name for root in map(_root, targets) if isinstance(root, Symbol)}


def _root(target: Value) -> Value:
    """The `x` of `names(x)[1]`."""
    while isinstance(target, Call) and target.args:
        target = target.args[0]
    return target
