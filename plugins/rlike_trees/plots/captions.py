"""What a tree diagram says at each node and split, and the colours of its boxes."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

import numpy as np

from rlike.plugin.api import NULL, Array, Look, RError, as_character, colours
from rlike_trees.cart.labels import shortened
from rlike_trees.cart.model import Tree
from rlike_trees.cart.nodes import Node, Split
from rlike_trees.plots.wording import Wording, extra_code, number_texts, share_text, share_texts

_HUES = {
    "Gy": "#9a9a9a", "Gn": "#62b870", "Bu": "#62a6d6", "Bn": "#c9a06a", "Or": "#f79646",
    "Rd": "#f4735a", "Pu": "#a09bcb", "Yl": "#f2dc5d",
}  # fmt: skip
_PALETTES = {
    "Grays": "Gy", "Greys": "Gy", "Greens": "Gn", "Blues": "Bu", "Browns": "Bn", "Oranges": "Or",
    "Reds": "Rd", "Purples": "Pu",
}  # fmt: skip
_LETTERS_A_LINE = 26
_WITHOUT_CLASS = (5, 7, 11)
"""The values of `extra` that show shares in place of the predicted class."""


class Captions(NamedTuple):
    wording: Wording
    look: Look

    @property
    def digits(self) -> int:
        return int(self.look.number("digits", 2))

    def _number(self, value: float) -> str:
        return number_texts([value], self.digits)[0]

    def variable(self, split: Split) -> str:
        """Names are shortened only on request, since the page grows to hold them."""
        names, length = self.wording.tree.names, int(self.look.number("varlen", 0))
        if length < 0:
            return names[split.variable][:-length]
        return shortened(names, length + (length == 1))[split.variable]

    def condition(self, split: Split, side: int, named: bool = True) -> str:
        found = self.wording.condition(split, side, abs(int(self.look.number("faclen", 0))))
        if found.levels is not None:
            levels = textwrap.fill(
                ", ".join(found.levels), _LETTERS_A_LINE, max_lines=3, placeholder=" …"
            )
            is_bare = not named or self.look.flag("clip.facs", False)
            return levels if is_bare else f"{self.variable(split)} = {levels}"
        relation, cut = ("<", found.high) if np.isfinite(found.high) else (">=", found.low)
        # Enough digits to tell the cut from its neighbours: 113.5 is never shown as 114.
        text = (
            f"{relation} {number_texts([cut], max(abs(self.digits), 4) if self.digits else 0)[0]}"
        )
        return f"{self.variable(split)} {text}" if named else text

    def node(self, node: Node) -> tuple[str, str]:
        """The prediction, and the further lines that `extra` asks for."""
        tree, extra = self.wording.tree, self._extra()
        kind, lines = extra % 100, []
        if tree.classes:
            lines = self._class_lines(node, kind)
        elif kind == 1:
            lines = [f"n={node.count}"]
        if extra >= 100:
            lines.append(f"{100 * node.weight / tree.root.weight:.{max(self.digits - 2, 0)}f}%")
        if kind in _WITHOUT_CLASS:
            return lines[0], "\n".join(lines[1:])
        value = tree.classes[int(node.value)] if tree.classes else self._number(node.value)
        return value, "\n".join(lines)

    def _extra(self) -> int:
        classes = len(self.wording.tree.classes)
        automatic = 106 if classes == 2 else 104 if classes else 100
        extra = extra_code(self.look.get("extra") or NULL, automatic)
        if extra % 100 > 1 and not classes:
            hint = "For a regression tree, use extra = 0, 1, 100 or 101."
            raise RError(f'extra={extra} is legal only for "class" models', hint=hint)
        return extra

    def _class_lines(self, node: Node, kind: int) -> list[str]:
        tree, places = self.wording.tree, abs(self.digits) or 2
        shares, right = tree.probabilities(node), node.tallies[int(node.value)]
        overall = node.tallies / tree.root.weight
        texts = {
            1: "  ".join(f"{tally:.7g}" for tally in node.tallies),
            2: f"{right:.7g} / {node.weight:.7g}",
            3: f"{node.weight - right:.7g} / {node.weight:.7g}",
            **dict.fromkeys((4, 5), "  ".join(share_texts(shares, places))),
            **dict.fromkeys((6, 7), share_text(shares[1], places)),
            8: share_text(shares[int(node.value)], places),
            9: "  ".join(share_texts(overall, places)),
            **dict.fromkeys((10, 11), share_text(overall[1], places)),
        }
        return [texts[kind]] if kind else []


def box_colours(tree: Tree, look: Look) -> Array:
    """A colour for each node: the hue follows its prediction, and the depth its confidence."""
    nodes, classes = tree.nodes, len(tree.classes)
    names = as_character(look.get("box.palette")).tolist() if "box.palette" in look else ["0"]
    if "box.col" in look or names == ["0"]:
        given = np.resize(look.colours("box.col", "white"), (len(nodes), 4))
        return np.where(given[:, 3:] > 0, given, 1.0)
    hues = _hues(names[0].lstrip("-"), classes) if len(names) == 1 else None
    if hues and classes > 2 and len(hues) > 1:
        sure = [(tree.probabilities(n)[int(n.value)] * classes - 1) / (classes - 1) for n in nodes]
        return np.array(
            [_tint(hues[int(n.value) % len(hues)], s) for n, s in zip(nodes, sure, strict=True)]
        )
    values = np.array([tree.probabilities(n)[1] if classes == 2 else n.value for n in nodes])
    places = values if classes == 2 else (values - values.min()) / (np.ptp(values) or 1)
    places = 1 - places if names[0].startswith("-") else places
    if hues is None:
        ramp = colours(look.get("box.palette") or NULL)
        return np.asarray(ramp[np.minimum((places * len(ramp)).astype(int), len(ramp) - 1)])
    if len(hues) == 1:
        return np.array([_tint(hues[0], place) for place in places])
    return np.array([_tint(hues[-1 if place > 0.5 else 0], abs(2 * place - 1)) for place in places])


def _hues(palette: str, classes: int) -> list[str] | None:
    """The hues in a name such as "Blues" or "GnBu"; None for a plain colour."""
    if palette.lower() == "auto":
        palette = "RdGyGnBuOrPuBnYl" if classes > 2 else "BuGn" if classes else "Bu"
    palette = _PALETTES.get(palette, palette).replace("Bl", "Bu")
    parts = textwrap.wrap(palette, 2)
    return [_HUES[part] for part in parts] if parts and set(parts) <= set(_HUES) else None


def _tint(hue: str, strength: float) -> Array:
    return np.asarray(1 - (1 - colours(hue)[0]) * (0.15 + 0.85 * min(max(strength, 0), 1)))
