"""A tree as text: `print`, `printcp` and `summary`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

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
from rlike_trees.cart.labels import node_labels
from rlike_trees.cart.model import Tree, tree_of
from rlike_trees.cart.nodes import Node, Split
from rlike_trees.cart.pruning import prune_rpart
from rlike_trees.problem import LEFT, NEITHER, RIGHT

_SIDE_LETTERS = {LEFT: "L", NEITHER: "-", RIGHT: "R"}
_LONGEST_ALIGNED = 25


def _signif(numbers: Iterable[float], digits: int) -> Array:
    return as_double(call("signif", Double(list(numbers)), digits)).data


def _rounded(numbers: Iterable[float], digits: int) -> list[str]:
    """As `format(signif(x, digits))`."""
    return format_numbers(_signif(numbers, digits))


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
    risks = _rounded((node.risk for node in nodes), digits)
    values = _class_texts(tree, digits, nsmall) if tree.classes else None
    values = values or _rounded((node.value for node in nodes), digits)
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
    nodes, details = {node.number: node for node in tree.nodes}, _Details(tree, digits)
    for number in sorted(nodes):
        if number == 1 or nodes[number // 2].complexity > cp:
            write_lines(["", *details.node_lines(nodes[number], cp)])
    write_lines([""])
    return Invisible(object_)


class _Details:
    """Words the nodes of a summary, which line up across the whole tree."""

    def __init__(self, tree: Tree, digits: int) -> None:
        self.tree, self.digits = tree, digits
        cuts = list({split.cut for split in tree.splits if split.levels is None})
        texts = [format_number(cut) for cut in _signif(cuts, digits)]
        self.cuts = dict(zip(cuts, align(texts, "left"), strict=True))
        predicted = [tree.classes[int(node.value)] for node in tree.nodes if tree.classes]
        self.class_width = max(map(len, predicted), default=0)

    def node_lines(self, node: Node, cp: float) -> list[str]:
        heading = f"Node number {node.number}: {node.count} observations"
        if not node.children or node.complexity < cp:
            return [heading, *self._estimate_lines(node)]
        return [
            f"{heading},    complexity param={_rounded([node.complexity], self.digits)[0]}",
            *self._estimate_lines(node),
            _sons_line(node),
            *self._primary_lines(node),
            *(self._surrogate_lines(node.surrogates) if node.surrogates else []),
        ]

    def _estimate_lines(self, node: Node) -> list[str]:
        tree, shape = self.tree, f".{self.digits}g"
        if not tree.classes:
            return [f"  mean={node.value:{shape}}, MSE={node.risk / node.weight:{shape}} "]
        chance = tree.chance_of_reaching(node)
        label = tree.classes[int(node.value)].ljust(self.class_width)
        loss = node.risk / (tree.root.weight * chance)
        return [
            f"  predicted class={label}  expected loss={loss:{shape}}  P(node) ={chance:{shape}}",
            "    class counts: " + " ".join(f"{tally:5g}" for tally in node.tallies),
            "   probabilities: " + "".join(f"{share:5.3f} " for share in tree.probabilities(node)),
        ]

    def _primary_lines(self, node: Node) -> Iterator[str]:
        yield "  Primary splits:"
        merits = _rounded((split.merit for split in node.splits), self.digits)
        for split, text, merit in zip(node.splits, self._texts(node.splits), merits, strict=True):
            yield f"{text} improve={merit}, ({node.count - split.rows} missing)"

    def _surrogate_lines(self, splits: list[Split]) -> Iterator[str]:
        yield "  Surrogate splits:"
        agreements = _three_places([split.merit for split in splits])
        adjusted = _three_places([split.adjusted for split in splits])
        rows = zip(splits, self._texts(splits), agreements, adjusted, strict=True)
        for split, text, agree, adj in rows:
            yield f"{text} agree={agree}, adj={adj}, ({split.rows} split)"

    def _texts(self, splits: list[Split]) -> list[str]:
        """Each split's predictor and rule, in columns."""
        rules = list(map(self._rule, splits))
        if max(map(len, rules)) < _LONGEST_ALIGNED:
            rules = align(rules, "left")
        names = align([self.tree.name_of(split) for split in splits], "left")
        return [f"      {name} {rule}" for name, rule in zip(names, rules, strict=True)]

    def _rule(self, split: Split) -> str:
        if split.levels is None:
            side = "left, " if split.below == LEFT else "right,"
            return f"< {self.cuts[split.cut]} to the {side}"
        return f"splits as  {''.join(_SIDE_LETTERS[side] for side in split.levels.tolist())},"


def _sons_line(node: Node) -> str:
    left, right = node.children
    line = (
        f"  left son={left.number} ({left.count} obs) right son={right.number} ({right.count} obs)"
    )
    if stranded := node.count - left.count - right.count:
        line += f", {stranded} observation{'s remain' if stranded > 1 else ' remains'}"
    return line


def _three_places(numbers: list[float]) -> list[str]:
    return format_numbers(as_double(call("round", Double(numbers), 3)).data)
