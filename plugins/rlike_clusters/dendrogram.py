"""Dendrograms: a tree as nested lists. Walks use a stack, since single linkage nests deeply."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from rlike.plugin.api import (
    NULL,
    Character,
    Context,
    Dots,
    Double,
    Integer,
    Invisible,
    List,
    RError,
    Value,
    as_character,
    as_double,
    box,
    builtin,
    call,
    format_number,
    write,
    write_lines,
)
from rlike_clusters.tree import Tree

_NOT_BINARY = "a dendrogram with two branches at each node is needed"


def height_of(node: Value) -> float:
    return _number(node, "height")


def _number(node: Value, name: str, default: float = 0.0) -> float:
    found = as_double(node.attr(name) or NULL).data
    return float(found[0]) if len(found) else default


def _members(node: Value) -> int:
    return int(_number(node, "members", 1))


def _label(leaf: Value) -> str:
    return " ".join(as_character(leaf.attr("label") or leaf).spelled())


def _branches(node: Value) -> list[Value]:
    return node.tolist() if isinstance(node, List) and node.attr("leaf") is None else []


def _walk(root: Value, stop: Callable[[Value], bool] = lambda _: False) -> Iterator[Value]:
    """Each node before its branches, from left to right, and nothing below those that `stop`."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += [] if stop(node) else reversed(_branches(node))


def leaves_of(root: Value) -> list[Value]:
    return [node for node in _walk(root) if not _branches(node)]


def _fork(left: Value, right: Value, height: float) -> Value:
    midpoint = (_members(left) + _number(left, "midpoint") + _number(right, "midpoint")) / 2
    attrs = {"members": _members(left) + _members(right), "midpoint": midpoint, "height": height}
    return List([left, right], {name: box(value) for name, value in attrs.items()})


def _rebuilt(
    root: Value, tips: dict[int, Value], arrange: Callable[[Value, Value], tuple[Value, Value]]
) -> Value:
    """A copy in which `tips` replaces some nodes, by identity, and `arrange` orders each pair."""
    done: list[Value] = []
    for node in reversed(list(_walk(root, lambda node: id(node) in tips))):
        if id(node) in tips or not _branches(node):
            done.append(tips.get(id(node), node))
        elif len(node) == 2:
            done.append(_fork(*arrange(done.pop(), done.pop()), height_of(node)))
        else:
            raise RError(_NOT_BINARY)
    return done[0].with_class("dendrogram")


@builtin("as.dendrogram(object, hang = -1, check = TRUE, ...)", generic=True, ignore=["check"])
def as_dendrogram(object_: Value, hang: float) -> Value:
    """A tree as nested lists, which can be cut into branches and drawn sideways.

    Example:
        d <- as.dendrogram(hclust(dist(scale(USArrests))))
        plot(cut(d, h = 4)$lower[[1]], horiz = TRUE)
    """
    if object_.inherits("dendrogram"):
        return object_
    tree = Tree.of(object_)
    names = tree.labels.tolist() if tree.labels else list(range(1, tree.size + 1))
    drop = hang * float(tree.heights[-1]) if hang >= 0 else np.inf
    forks: list[Value] = []
    for pair, height in zip(tree.merge.tolist(), tree.heights.tolist(), strict=True):
        foot = {"members": box(1), "height": box(max(height - drop, 0.0))}
        branches = [
            forks[node - 1]
            if node > 0
            else Integer([-node], {"label": box(names[-node - 1]), **foot, "leaf": box(True)})
            for node in pair
        ]
        forks.append(_fork(branches[0], branches[1], height))
    return forks[-1].with_class("dendrogram")


def tree_of(root: Value) -> Tree:
    """The same shape as a `Tree`, whose observations are the leaves from left to right."""
    nodes = list(_walk(root))
    forks = [node for node in reversed(nodes) if _branches(node)]
    if not forks or any(len(node) != 2 for node in forks):
        raise RError(_NOT_BINARY)
    leaves = leaves_of(root)
    if all(height_of(branch) <= height_of(fork) for fork in forks for branch in _branches(fork)):
        forks.sort(key=height_of)
    codes = {id(leaf): -place for place, leaf in enumerate(leaves, 1)}
    codes |= {id(fork): step for step, fork in enumerate(forks, 1)}
    merge = np.array([[codes[id(branch)] for branch in _branches(fork)] for fork in forks])
    labels = Character([_label(leaf) for leaf in leaves])
    return Tree(merge, np.array([*map(height_of, forks)]), np.arange(len(leaves)), labels)


@builtin("as.hclust.dendrogram(x, ...)")
def dendrogram_as_hclust(x: Value, context: Context) -> Value:
    """A dendrogram in the form that hclust() gives."""
    tree = tree_of(x)
    order = np.argsort(np.argsort(order_dendrogram(x).data, kind="stable"))
    merge = np.where(tree.merge < 0, -order[np.maximum(-tree.merge - 1, 0)] - 1, tree.merge)
    labels = Character(np.array(tree.leaf_names, object)[np.argsort(order)])
    unknown = Character([None])
    code = context.matched_call("as.hclust.dendrogram")
    return Tree(merge, tree.heights, order, labels).to_hclust(
        {"call": code, "method": unknown, "dist.method": unknown}
    )


@builtin("order.dendrogram(x)")
def order_dendrogram(x: Value) -> Integer:
    """The row numbers of the leaves, from left to right."""
    if not x.inherits("dendrogram"):
        raise RError("'order.dendrogram' requires a dendrogram")
    return Integer([as_double(leaf).data[0] for leaf in leaves_of(x)])


@builtin("labels.dendrogram(object, ...)")
def dendrogram_labels(object_: Value) -> Value:
    """The labels of the leaves, from left to right."""
    return call("unlist", List.of(leaf.attr("label") for leaf in leaves_of(object_)))


@builtin("nobs.dendrogram(object, ...)")
def dendrogram_nobs(object_: Value) -> int:
    """The number of leaves."""
    return _members(object_)


@builtin("is.leaf(object)")
def is_leaf(object_: Value) -> bool:
    """Whether a part of a dendrogram is a single row."""
    return object_.attr("leaf") is not None


@builtin("`[[.dendrogram`(x, ..., drop = TRUE)", ignore=["x", "drop"])
def branch(dots: Dots, context: Context) -> Value:
    """One branch of a dendrogram."""
    return context.next_method().with_class("dendrogram")


@builtin("rev.dendrogram(x)")
def reverse(x: Value) -> Value:
    """A dendrogram's mirror image."""
    return _rebuilt(x, {}, lambda left, right: (right, left))


@builtin("cut.dendrogram(x, h, ...)")
def cut(x: Value, h: float) -> Value:
    """Split a dendrogram at a height, into the part above and the branches below."""

    def is_below(node: Value) -> bool:
        return node is not x and (height_of(node) <= h or not _branches(node))

    lower = [node for node in _walk(x, is_below) if is_below(node)]
    tips = {id(node): _stump(node, number) for number, node in enumerate(lower, 1)}
    upper = _rebuilt(x, tips, lambda left, right: (left, right))
    return List.named({"upper": upper, "lower": List([n.with_class("dendrogram") for n in lower])})


def _stump(node: Value, number: int) -> Value:
    """The leaf that is left where a branch was cut off."""
    facts = {"x.member": _members(node), "label": f"Branch {number}", "members": 1, "leaf": True}
    boxed = {name: box(fact) for name, fact in facts.items()}
    return Double([number], {**node.keeping("height", "midpoint"), **boxed})


@builtin("print.dendrogram(x, digits = NULL, ...)")
def print_dendrogram(x: Value, digits: int | None) -> Invisible:
    """Describe a dendrogram in one line."""
    what = f"with {len(x)} branches and {_members(x)} members total"
    what = what if _branches(x) else f"leaf '{_label(x)}'"
    write(f"'dendrogram' {what}, at height {format_number(height_of(x), digits)} \n")
    return Invisible(x)


@builtin("str.dendrogram(object, max.level = NA, digits.d = 3L, ...)")
def outline(object_: Value, max_level: float, digits_d: int) -> None:
    """Show a dendrogram as an outline."""
    pending, lines = [(object_, "", "", 0)], []
    while pending:
        node, stem, margin, depth = pending.pop()
        height, branches = format_number(height_of(node), digits_d), _branches(node)
        if not branches:
            name = (
                f'"{_label(node)}"' if isinstance(node.attr("label"), Character) else _label(node)
            )
            lines.append(f"{stem}--leaf {name} " + _leaf_details(node, digits_d))
            continue
        what = f"{len(branches)} branches and {_members(node)} members at h = {height}"
        lines.append(f"{stem}--[dendrogram w/ {what}]" + " .." * (depth >= max_level))
        if not depth >= max_level:
            *others, last = branches
            pending.append((last, f"{margin}  `", f"{margin}   ", depth + 1))
            pending += [(b, f"{margin}  |", f"{margin}  |", depth + 1) for b in reversed(others)]
    write_lines(lines)


def _leaf_details(leaf: Value, digits: int) -> str:
    """The height of a leaf, and what it keeps of a branch that was cut off."""
    kept = ", ".join(
        f"{name} = {format_number(as_double(value).data[0], digits)}"
        for name, value in leaf.keeping("midpoint", "x.member").items()
    )
    height = f"h= {format_number(height_of(leaf), digits)}" * (height_of(leaf) != 0)
    return f"({height} {kept} )" if height or kept else ""
