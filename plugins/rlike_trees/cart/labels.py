"""The wording of splits: "age< 9.5", "gender=male"."""

from __future__ import annotations

import math
from string import ascii_letters

from rlike.plugin.api import (
    Character,
    Context,
    Invisible,
    List,
    Logical,
    RError,
    Value,
    as_character,
    builtin,
    call,
    number,
    write,
)
from rlike_trees.cart.model import LEAF, Tree, tree_of
from rlike_trees.cart.nodes import Split
from rlike_trees.problem import LEFT, RIGHT


def shortened(labels: list[str], length: int) -> list[str]:
    """Whole for a length of 0, as the letters a, b, c for 1, and otherwise abbreviated."""
    if length == 1:
        return [ascii_letters[min(i, len(ascii_letters) - 1)] for i in range(len(labels))]
    return (
        as_character(call("abbreviate", Character(labels), length)).tolist() if length else labels
    )


def levels_sent(tree: Tree, split: Split, side: int, length: int = 0) -> list[str]:
    assert split.levels is not None
    labels = shortened(tree.labels[tree.name_of(split)], length)
    return [label for label, sent in zip(labels, split.levels, strict=True) if sent == side]


def _condition(tree: Tree, split: Split, side: int, digits: int, length: int) -> str:
    if split.levels is not None:
        return "=" + ("" if length == 1 else ",").join(levels_sent(tree, split, side, length))
    return f"{'< ' if side == split.below else '>='}{split.cut:.{digits}g}"


def node_labels(tree: Tree, digits: int, length: int) -> dict[int, str]:
    """The condition that leads to each node, by the node's number."""
    labels = {1: "root"}
    for node in tree.nodes:
        for child, side in zip(node.children, (LEFT, RIGHT), strict=False):
            split = node.splits[0]
            labels[child.number] = tree.name_of(split) + _condition(
                tree, split, side, digits, length
            )
    return labels


def level_length(minlength: int, pretty: Value | None) -> int:
    """`pretty` is the older way to give `minlength`."""
    if pretty is None:
        return minlength
    length = number(pretty)
    if not 0 <= length < math.inf:
        raise RError("invalid 'pretty' argument", hint="Give TRUE, FALSE or a number of letters.")
    return int(4 * length if isinstance(pretty, Logical) else length)


@builtin("labels.rpart(object, digits = 4, minlength = 1L, pretty, collapse = TRUE, ...)")
def labels_rpart(
    object_: Value,
    digits: int,
    minlength: int,
    pretty: Value | None,
    collapse: bool,
    context: Context,
) -> Character:
    """The condition that leads to each node of a tree."""
    tree = tree_of(object_)
    length = minlength if context.supplied("minlength") else level_length(minlength, pretty)
    if collapse:
        labels = node_labels(tree, digits, length)
        return Character([labels[node.number] for node in tree.nodes])
    cells = [
        _condition(tree, node.splits[0], side, digits, length).lstrip("=") if node.splits else LEAF
        for side in (LEFT, RIGHT)
        for node in tree.nodes
    ]
    return Character.from_array(Character(cells).data.reshape(2, -1).T, None, ["ltemp", "rtemp"])


@builtin("path.rpart(tree, nodes, pretty = 0, print.it = TRUE)")
def path_rpart(tree: Value, nodes: list[int], pretty: Value | None, print_it: bool) -> Invisible:
    """The conditions on the way from the root to each of the numbered nodes.

    Example:
        path.rpart(rpart(Ownership ~ ., RidingMowers), nodes = 3)
    """
    fitted = tree_of(tree)
    labels, paths = node_labels(fitted, 4, level_length(1, pretty)), {}
    for node in fitted.numbered(nodes):
        path = [labels[node.number >> up] for up in range(node.depth, -1, -1)]
        paths[str(node.number)] = Character(path)
        if print_it:
            write(f"\n node number: {node.number} \n" + "".join(f"   {step}\n" for step in path))
    return Invisible(List.named(paths))
