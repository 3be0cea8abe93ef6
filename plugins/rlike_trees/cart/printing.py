"""A tree as text: `print`, `printcp` and `summary`."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from rlike.plugin.api import (
    NULL,
    Array,
    Character,
    Double,
    Invisible,
    List,
    align,
    as_character,
    as_double,
    builtin,
    call,
    call_lines,
    dropped_rows_text,
    format_number,
    format_numbers,
    note,
    write_lines,
)
from rlike_trees.cart.fitting import prune_rpart
from rlike_trees.cart.labels import node_labels
from rlike_trees.cart.model import Tree, tree_of
from rlike_trees.cart.nodes import Node, Split
from rlike_trees.problem import LEFT


def rounded(numbers: Iterable[float], digits: int) -> list[str]:
    """As `format(signif(x, digits))`."""
    return format_numbers(as_double(call("signif", Double(list(numbers)), digits)).data)


def _one(number: float, digits: int) -> str:
    return rounded([number], digits)[0]


def _size(model: List, tree: Tree) -> str:
    dropped = dropped_rows_text(model.get("na.action"))
    return f"n={tree.root.count} ({dropped})" if dropped else f"n= {tree.root.count} "


@builtin(
    'print.rpart(x, minlength = 0L, spaces = 2L, cp, digits = getOption("digits"),'
    " nsmall = min(20, digits), ...)"
)
def print_rpart(
    x: List, minlength: int, spaces: int, cp: float | None, digits: int, nsmall: int
) -> Invisible:
    """Print each node: its number, split, rows, loss and prediction. A star marks a leaf."""
    tree = tree_of(x if cp is None else prune_rpart(x, cp))
    nodes, labels = tree.nodes, node_labels(tree, digits, minlength)
    numbers = align([str(node.number) for node in nodes], "right")
    risks = rounded((node.risk for node in nodes), digits)
    values = _class_texts(tree, digits, nsmall) if tree.classes else None
    values = values or rounded((node.value for node in nodes), digits)
    columns = "loss, yval, (yprob)" if tree.classes else "deviance, yval"
    write_lines([_size(x, tree), "", f"node), split, n, {columns}"])
    write_lines(["      * denotes terminal node", ""])
    for node, number, risk, value in zip(nodes, numbers, risks, values, strict=True):
        indent, star = " " * (spaces * node.depth), " " if node.children else "*"
        write_lines([f"{indent}{number}) {labels[node.number]} {node.count} {risk} {value} {star}"])
    return Invisible(x)


def _class_texts(tree: Tree, digits: int, nsmall: int) -> list[str]:
    shares = np.array([tree.probabilities(node) for node in tree.nodes])
    if shares.shape[1] < 5:
        texts = format_numbers(shares.ravel(), digits, nsmall=nsmall)
    else:
        texts = [f"{share:.2g}" for share in shares.ravel()]
    rows = np.reshape(texts, shares.shape)
    return [
        f"{tree.classes[int(node.value)]} ({' '.join(row)})"
        for node, row in zip(tree.nodes, rows, strict=True)
    ]


@builtin('printcp(x, digits = getOption("digits") - 2L)')
def printcp(x: List, digits: int) -> Invisible:
    """Print the cp table: for each size of tree, the training and cross-validated error.

    Both errors are shares of the root's. Prune where `xerror` is least, or at the smallest tree
    within one `xstd` of that.

    Example:
        printcp(rpart(survived ~ gender + age + pclass, titanic, method = "class", cp = 0.001))
    """
    tree = tree_of(x)
    root, used = tree.root, {tree.name_of(node.splits[0]) for node in tree.nodes if node.splits}
    write_lines(["", f"{'Classification' if tree.classes else 'Regression'} tree:"])
    write_lines([*call_lines(x), ""])
    write_lines(["Variables actually used in tree construction:"])
    call("print", call("sort", Character(list(used))), quote=False)
    risk, mean = (format_number(value, digits) for value in (root.risk, root.risk / root.count))
    write_lines(["", f"Root node error: {risk}/{root.count} = {mean}", "", _size(x, tree), ""])
    return Invisible(call("print", cp_table_of(x), digits=digits))


def cp_table_of(model: List) -> Double:
    """The table, for showing to the student."""
    parms, table = model.get("parms"), model.field("cptable", Double)
    if isinstance(parms, List) and table.array.shape[1] > 3:
        loss = parms.field("loss", Double).array
        if (loss != loss.T).any():
            note(
                "As in R, xerror charges each mistake the loss of the opposite mistake, so it"
                " cannot be compared with rel error. Choose cp on validation data instead."
            )
    return table


@builtin('summary.rpart(object, cp = 0, digits = getOption("digits"), file, ...)')
def summary_rpart(object_: List, cp: float, digits: int) -> Invisible:
    """Print the cp table, the importance of each predictor, and every node in detail."""
    tree = tree_of(object_)
    write_lines(["Call:", *call_lines(object_), f"  {_size(object_, tree)}", ""])
    call("print", cp_table_of(object_), digits=digits)
    importance = as_double(object_.get("variable.importance") or NULL)
    if len(importance):
        shares = np.rint(100 * importance.data / importance.data.sum())
        names = as_character(importance.names_vector or NULL).data[shares > 0]
        write_lines(["", "Variable importance"])
        call("print", Double(shares[shares > 0]).with_names(Character(names)))
    nodes = {node.number: node for node in tree.nodes}
    splits = [split for node in tree.nodes for split in node.splits + node.surrogates]
    cuts = {split.cut for split in splits if split.levels is None}
    cut_width = max((len(_one(cut, digits)) for cut in cuts), default=0)
    for number in sorted(nodes):
        if number == 1 or nodes[number // 2].complexity > cp:
            write_lines(_node_lines(tree, nodes[number], cp, digits, cut_width))
    write_lines([""])
    return Invisible(object_)


def _node_lines(tree: Tree, node: Node, cp: float, digits: int, cut_width: int) -> list[str]:
    heading = f"Node number {node.number}: {node.count} observations"
    if not node.children or node.complexity < cp:
        return ["", heading, *_estimate_lines(tree, node, digits)]
    left, right = node.children
    sons = (
        f"  left son={left.number} ({left.count} obs) right son={right.number} ({right.count} obs)"
    )
    if stranded := node.count - left.count - right.count:
        sons += f", {stranded} observation{'s remain' if stranded > 1 else ' remains'}"
    merits = rounded((split.merit for split in node.splits), digits)
    lines = ["", f"{heading},    complexity param={_one(node.complexity, digits)}"]
    lines += [*_estimate_lines(tree, node, digits), sons, "  Primary splits:"]
    lines += [
        f"{text} improve={merit}, ({node.count - split.rows} missing)"
        for split, text, merit in zip(
            node.splits, _split_texts(tree, node.splits, digits, cut_width), merits, strict=True
        )
    ]
    if surrogates := node.surrogates:
        texts = _split_texts(tree, surrogates, digits, cut_width)
        agreements = _three_places([split.merit for split in surrogates])
        adjusted = _three_places([split.adjusted for split in surrogates])
        lines.append("  Surrogate splits:")
        lines += [
            f"{text} agree={agree}, adj={adj}, ({split.rows} split)"
            for split, text, agree, adj in zip(surrogates, texts, agreements, adjusted, strict=True)
        ]
    return lines


def _three_places(numbers: list[float] | Array) -> list[str]:
    return format_numbers(as_double(call("round", Double(numbers), 3)).data)


def _estimate_lines(tree: Tree, node: Node, digits: int) -> list[str]:
    if not tree.classes:
        return [f"  mean={node.value:.{digits}g}, MSE={node.risk / node.weight:.{digits}g} "]
    chance = tree.chance_of_reaching(node)
    predicted = {tree.classes[int(other.value)] for other in tree.nodes}
    label = tree.classes[int(node.value)].ljust(max(map(len, predicted)))
    loss = node.risk / (tree.root.weight * chance)
    return [
        f"  predicted class={label}  expected loss={loss:.{digits}g}  P(node) ={chance:.{digits}g}",
        "    class counts: " + " ".join(f"{tally:5g}" for tally in node.tallies),
        "   probabilities: "
        + " ".join(f"{share:5.3f}" for share in tree.probabilities(node))
        + " ",
    ]


def _split_texts(tree: Tree, splits: list[Split], digits: int, cut_width: int) -> list[str]:
    """Each split's predictor and rule, in columns."""
    rules = []
    for split in splits:
        if split.levels is None:
            cut = _one(split.cut, digits).ljust(cut_width)
            rules.append(f"< {cut} to the {'left, ' if split.below == LEFT else 'right,'}")
        else:
            rules.append(f"splits as  {''.join('L-R'[side + 1] for side in split.levels)},")
    if max(map(len, rules)) < 25:
        rules = align(rules, "left")
    names = align([tree.name_of(split) for split in splits], "left")
    return [f"      {name} {rule}" for name, rule in zip(names, rules, strict=True)]
