"""`rpart.rules`: a tree as a table with one rule for each leaf."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from rlike.plugin.api import (
    Character,
    Invisible,
    List,
    Unsupported,
    Value,
    align,
    as_character,
    builtin,
    make_frame,
    warn,
    write_lines,
)
from rlike_trees.cart.model import Tree, tree_of
from rlike_trees.cart.nodes import Node
from rlike_trees.plots.wording import (
    Condition,
    Rule,
    Wording,
    extra_code,
    number_texts,
    share_text,
    share_texts,
)

Column = tuple[str, list[str]]
_COVER = "  cover"


@builtin(
    'rpart.rules(x, style = "wide", cover = FALSE, nn = FALSE, roundint = TRUE, clip.facs = FALSE,'
    ' varorder = NULL, extra = "auto", digits = 2, response.name = NULL, ...)'
)
def rpart_rules(
    x: List,
    style: Literal["wide", "tall", "tallw"],
    cover: bool,
    nn: bool,
    roundint: bool,
    clip_facs: bool,
    varorder: list[str] | None,
    extra: Value,
    digits: int,
    response_name: str | None,
) -> List:
    """List a tree's rules, one for each leaf, in order of what they predict.

    With two classes, a rule gives the probability of the second; extra = 4 shows every class.
    cover = TRUE adds the share of the rows that each rule covers, and nn = TRUE its node.

    Example:
        tree <- rpart(survived ~ gender + age + pclass, titanic, method = "class")
        rpart.rules(tree, cover = TRUE)
    """
    tree = tree_of(x)
    wording = Wording.of(x, tree, roundint)
    ranked = sorted(wording.rules(), key=lambda pair: _rank(tree, pair[0]))
    leaves, rules = [leaf for leaf, _ in ranked], [rule for _, rule in ranked]
    columns: list[Column] = [("nn", [str(leaf.number) for leaf in leaves])] if nn else []
    columns += _outcome_columns(tree, leaves, response_name or wording.response, extra, digits)
    columns.append(("", ["when" if rule else "null model" for rule in rules]))
    names = _in_order(tree, rules, varorder or [])
    columns += [("", cells) for cells in _condition_columns(rules, names, digits, clip_facs)]
    if cover:
        shares = [f"{100 * leaf.weight / tree.root.weight:.0f}%" for leaf in leaves]
        columns.append((_COVER, align(shares, "right")))
    rows = Character([str(leaf.number) for leaf in leaves])
    table = make_frame([(name, Character(cells)) for name, cells in columns], rows)
    return table.with_class("rpart.rules", "data.frame").with_attr("style", Character([style]))


def _rank(tree: Tree, leaf: Node) -> tuple[float, ...]:
    if len(tree.classes) > 2:
        return leaf.value, tree.probabilities(leaf)[int(leaf.value)]
    return (tree.probabilities(leaf)[1] if tree.classes else leaf.value,)


def _in_order(tree: Tree, rules: list[Rule], first: list[str]) -> list[str]:
    """The predictors in most rules come first, and of those the earliest in the table of splits."""
    uses = Counter(name for rule in rules for name in rule)

    def wanted(name: str) -> int:
        return next((i for i, start in enumerate(first) if name.startswith(start)), len(first))

    names = [name for name in dict.fromkeys(map(tree.name_of, tree.splits)) if name in uses]
    return sorted(names, key=lambda name: (wanted(name), -uses[name]))


def _condition_columns(
    rules: list[Rule], names: list[str], digits: int, clip: bool
) -> Iterator[list[str]]:
    begun = [False] * len(rules)
    for name in names:
        if any(begun):
            yield ["&" if name in rule and b else "" for rule, b in zip(rules, begun, strict=True)]
        begun = [name in rule or b for rule, b in zip(rules, begun, strict=True)]
        yield from _condition_cells(name, [rule.get(name) for rule in rules], digits, clip)


def _outcome_columns(
    tree: Tree, leaves: list[Node], response: str, extra: Value, digits: int
) -> list[Column]:
    if not tree.classes:
        return [(response, number_texts((leaf.value for leaf in leaves), digits))]
    kind = extra_code(extra, automatic=0) % 100
    if kind in (1, 2, 3):
        warn(f"extra={kind} is not supported by rpart.rules (although useable for plots)")
    if kind not in (0, 1, 2, 3, 4, 6, 9):
        raise Unsupported(f"rlike's rpart.rules has no extra = {kind}. It has 4, 6 and 9.")
    if kind == 6 or len(tree.classes) == 2 and kind < 4:
        return [(response, [share_text(tree.probabilities(leaf)[1]) for leaf in leaves])]
    shares = [
        share_texts(leaf.tallies / tree.root.weight if kind == 9 else tree.probabilities(leaf))
        for leaf in leaves
    ]
    width = max(len(text) for row in shares for text in row)
    heading = " ".join(name[:width].rjust(width) for name in tree.classes)
    # With two classes, R pads to the width of the second's shares alone.
    padding = max(len(row[1]) for row in shares) if len(tree.classes) == 2 else width
    return [
        (response, [tree.classes[int(leaf.value)] for leaf in leaves]),
        (f"{heading} ", [f"[{' '.join(text.rjust(padding) for text in row)}]" for row in shares]),
    ]


def _condition_cells(
    name: str, conditions: list[Condition | None], digits: int, clip: bool
) -> list[list[str]]:
    """The columns for one predictor: its name, a relation, and one value or two."""
    given = [condition for condition in conditions if condition]
    ends = [end for c in given for end in (c.low, c.high) if math.isfinite(end)]
    texts = dict(zip(ends, number_texts(ends, digits), strict=True))
    has_range = any(c.low in texts and c.high in texts for c in given)

    def cells(c: Condition) -> list[str]:
        if c.levels is not None:
            return [" or ".join(c.levels)] if clip else [name, "is", " or ".join(c.levels)]
        if c.low in texts and c.high in texts:
            return [name, "is", texts[c.low], "to", texts[c.high]]
        gap = ["", ""] * has_range
        return (
            [name, ">=", *gap, texts[c.low]]
            if c.low in texts
            else [name, "< ", texts[c.high], *gap]
        )

    blank = [""] * len(cells(given[0]))
    return [
        list(column) for column in zip(*(cells(c) if c else blank for c in conditions), strict=True)
    ]


@builtin('print.rpart.rules(x, style = attr(x, "style"), ...)')
def print_rules(x: List, style: str | None) -> Invisible:
    """Print a tree's rules: "wide" has a line for each, and "tall" a line for each condition."""
    columns = [(name, as_character(column).tolist()) for name, column in x.items()]
    if style in ("tall", "tallw") and any("when" in cells for _, cells in columns):
        write_lines(_tall_lines(columns, style == "tallw"))
    else:
        aligned = [align([name, *cells], "right") for name, cells in columns]
        write_lines([" " + " ".join(row) for row in zip(*aligned, strict=True)])
    return Invisible(x)


def _tall_lines(columns: list[Column], hanging: bool) -> list[str]:
    count = len(columns[0][1])
    nodes = align([f"[{n}] " for n in columns.pop(0)[1]]) if columns[0][0] == "nn" else [""] * count
    covers = columns.pop()[1] if columns[-1][0] == _COVER else None
    response, outcomes = columns.pop(0)
    starts = [f"{node}{response} is " for node in nodes]
    heads = [start + outcome for start, outcome in zip(starts, align(outcomes), strict=True)]
    lines = []
    if columns[0][0]:
        heading, shares = columns.pop(0)
        lines.append(heading.rjust(len(heads[0]) + 1 + len(shares[0])))
        heads = [f"{head} {share}" for head, share in zip(heads, shares, strict=True)]
    indent = " " * (len(heads[0]) + 1 if hanging else 4)
    for i, head in enumerate(heads):
        words = " ".join(cell for _, cells in columns[1:] if (cell := cells[i].strip()))
        lines.append(head + (f" with cover {covers[i].strip()}" if covers else "") + " when")
        lines += [*(indent + condition for condition in words.split(" & ")), ""]
    return lines[:-1]
