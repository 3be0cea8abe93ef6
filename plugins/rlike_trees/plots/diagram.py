"""`rpart.plot`, `prp` and `fancyRpartPlot`: a tree with a box for each node."""

from __future__ import annotations

from typing import NamedTuple

from rlike.plugin.api import Array, Dots, List, Look, RError, Unsupported, Value, builtin
from rlike_trees.cart.model import tree_of
from rlike_trees.cart.nodes import Node
from rlike_trees.plots.captions import Captions, box_colours
from rlike_trees.plots.layout import Canvas, canvas, spread, text_height, text_width
from rlike_trees.plots.wording import Wording
from rlike_trees.problem import LEFT, RIGHT

_PADDING, _GAP, _BRANCH, _YES_NO = 0.12, 0.1, 0.24, 0.42
_INK, _FAINT = "#333333", "#666666"
_ON_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 0.8}


@builtin('rpart.plot(x, type = 2, extra = "auto", ...)')
def rpart_plot(x: List, type_: int, extra: Value, dots: Dots) -> None:
    """Draw a tree. A row goes left where a split's condition holds.

    By default each box shows the prediction, the probability of the second class, and the share
    of the rows. type: 0 to 5, where the labels go. extra: 1 shows counts, 2 the number classified
    rightly, 4 every probability; add 100 for the share of rows. Also under, fallen.leaves, digits,
    nn, box.palette and main.

    Example:
        rpart.plot(rpart(survived ~ gender + age + pclass, titanic, method = "class"))
    """
    look = Look.of(dots).but(type=type_, extra=extra)
    _draw(x, look.otherwise(fallen_leaves=True, box_palette="auto"))


@builtin("prp(x, type = 0, extra = 0, ...)")
def prp(x: List, type_: int, extra: Value, dots: Dots) -> None:
    """Draw a tree plainly. It takes the arguments of `rpart.plot`.

    Example:
        prp(rpart(Ownership ~ ., RidingMowers, minsplit = 4), type = 1, extra = 1, under = TRUE)
    """
    _draw(x, Look.of(dots).but(type=type_, extra=extra))


@builtin(
    'fancyRpartPlot(model, main = "", sub, caption, palettes, type = 2, ...)',
    package="rattle",
    ignore=("palettes",),
)
def fancy_rpart_plot(
    model: List, main: Value, sub: Value | None, caption: Value | None, type_: int, dots: Dots
) -> None:
    """Draw a tree in colour, with each node's number, probabilities and share of the rows.

    Example:
        fancyRpartPlot(rpart(Species ~ ., iris))
    """
    classes = len(tree_of(model).classes)
    look = Look.of(dots).but(type=type_, main=main, sub=sub or caption)
    palette = "GnBuOrPuRdGy" if classes > 2 else "GnBu" if classes else "Greens"
    extra = 104 if classes else 101
    _draw(model, look.otherwise(extra=extra, nn=True, fallen_leaves=True, box_palette=palette))


class Card(NamedTuple):
    """The texts of one node, from the top down. Any may be empty."""

    branch: str
    number: str
    above: str
    box: str
    under: str
    below: str

    @property
    def heights(self) -> list[float]:
        padding = (0.03, 0, 0.04, _PADDING, 0.03, 0.06)
        return [
            text_height(text) + extra if text else 0.0
            for text, extra in zip(self, padding, strict=True)
        ]

    @property
    def question_width(self) -> float:
        return text_width(self.above or self.below, bold=True)

    @property
    def width(self) -> float:
        bare = max(text_width(self.under), self.question_width, text_width(self.branch, bold=True))
        return max(text_width(self.box) + _PADDING, text_width(self.number), bare + _GAP) + _GAP


def _cards(captions: Captions, kind: int) -> dict[int, Card]:
    look, nodes, branches = captions.look, captions.wording.tree.nodes, {}
    cards = {}
    for node in nodes:
        box, under = captions.node(node) if kind in (1, 2, 4) or not node.children else ("", "")
        if not look.flag("under", False):
            box, under = f"{box}\n{under}".strip(), ""
        question = ""
        if node.children and kind < 3:
            question = captions.condition(node.splits[0], LEFT)
        elif node.children:
            split, clipped = node.splits[0], look.flag("clip.right.labs")
            branches[2 * node.number] = captions.condition(split, LEFT, kind < 5)
            branches[2 * node.number + 1] = captions.condition(
                split, RIGHT, kind < 5 and not clipped
            )
            box = captions.variable(split) if kind == 5 else box
        number = str(node.number) if look.flag("nn", False) else ""
        above, below = (question, "") if kind < 2 else ("", question)
        cards[node.number] = Card(branches.get(node.number, ""), number, above, box, under, below)
    return cards


def _draw(model: List, look: Look) -> None:
    tree, kind = tree_of(model), int(look.number("type"))
    if not 0 <= kind <= 5:
        raise RError(f"type must be 0...5, you have type={kind}")
    for name in ("node.fun", "split.fun"):
        if name in look:
            raise Unsupported(f"rlike cannot label a tree with '{name}'.")
    cards = _cards(Captions(Wording.of(model, tree, look.flag("roundint")), look), kind)
    nodes, fallen = tree.nodes, look.flag("fallen.leaves", False)
    deepest, says_yes = max(node.depth for node in nodes), kind < 3 and look.flag("yesno")

    def row(node: Node) -> int:
        return deepest if fallen and not node.children else node.depth

    def widths(node: Node) -> list[float]:
        card = cards[node.number]
        beside = card.question_width + 2 * _YES_NO if node.number == 1 and says_yes else 0
        return [2 * _GAP] * (row(node) - node.depth) + [max(card.width, beside)]

    across, width = spread(tree.root, widths)
    tops = [0.0]
    for depth in range(deepest + 1):
        tallest = max(sum(cards[n.number].heights) for n in nodes if row(n) == depth)
        tops.append(tops[-1] + tallest + _BRANCH)
    with canvas(width, tops[-1] - _BRANCH, look) as page:
        for node, colour in zip(nodes, box_colours(tree, look), strict=True):
            x, top = across[node.number], tops[row(node)]
            _draw_card(page, cards[node.number], x, top, colour, node.number == 1 and says_yes)
            elbow = tops[node.depth + 1] - 0.6 * _BRANCH
            for child in node.children:
                card, end = cards[child.number], across[child.number]
                start = top + sum(cards[node.number].heights)
                finish = tops[row(child)] + (0 if any(card[1:]) else sum(card.heights))
                xs, ys = [x, x, end, end], [start, elbow, elbow, finish]
                page.axes.plot(xs, ys, color=_FAINT, linewidth=0.9, zorder=1)


def _draw_card(page: Canvas, card: Card, x: float, y: float, colour: Array, says_yes: bool) -> None:
    box = {"boxstyle": "round,pad=0.3", "facecolor": colour, "edgecolor": _INK, "linewidth": 0.7}
    ink = "black" if colour[:3] @ (0.3, 0.59, 0.11) > 0.4 else "white"
    bold: dict[str, object] = {"fontweight": "bold", "bbox": _ON_WHITE}
    styles: tuple[dict[str, object], ...] = (
        bold,
        {"color": _FAINT},
        bold,
        {"bbox": box, "color": ink},
        {},
        bold,
    )
    for field, text, height, style in zip(card._fields, card, card.heights, styles, strict=True):
        if text:
            page.write(x, y + height / 2, text, 0.8 if field == "number" else 1.0, **style)
        if text and says_yes and field in ("above", "below"):
            reach = card.question_width / 2 + _YES_NO / 2
            for word, side in (("yes", LEFT), ("no", RIGHT)):
                page.write(
                    x + side * reach, y + height / 2, word, 0.9, fontstyle="italic", color=_FAINT
                )
        y += height
