"""The family in a saved `glm`. Its functions are Python here and C in R, so each has its own."""

from __future__ import annotations

from rlike.runtime import call, current, evaluate
from rlike.syntax import parse_expression
from rlike.values import NULL, Function, List, Value
from rlike.values.language import name_of


def portable(value: Value) -> Value:
    """A family with R code that fetches each of its functions; any other value as it is."""
    recipe = _recipe(value)
    if recipe is None or not isinstance(value, List):
        return value
    fetch = 'function(...) stats::{}(link = "{}")${}(...)'
    built_in = (part for part, x in value.items() if isinstance(x, Function) and x.body is None)
    code = {part: parse_expression(fetch.format(*recipe, part), spans=False) for part in built_in}
    return value.updated({part: evaluate(x, current().base) for part, x in code.items()})


def revived(value: Value) -> Value:
    """A family as rlike makes it; any other value as it is."""
    if recipe := _recipe(value):
        return call(call("::", "stats", recipe[0]), link=recipe[1])
    return value


def _recipe(value: Value) -> tuple[str, str] | None:
    """The function and the link that make a family, if those are all that it takes."""
    if not (isinstance(value, List) and value.inherits("family")):
        return None
    name, link = (name_of(value.get(part) or NULL) or "" for part in ("family", "link"))
    is_usual = name != "quasi" and current().catalogue.export("stats", name) is not None
    return (name, link) if is_usual and link.isalpha() else None
