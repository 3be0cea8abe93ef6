"""Vectors in rows: numbered `[1]`, or under their names."""

from __future__ import annotations

from collections.abc import Sequence

from rlike.display.cells import DEFAULT_STYLE, Style, cells, labels_of, omitted_note, type_label
from rlike.display.text import align, pad, widest
from rlike.values import Character, Vector


def vector_lines(x: Vector, style: Style = DEFAULT_STYLE) -> list[str]:
    """An atomic vector as `print` shows it, with its names and no other attribute."""
    names = x.names_vector
    if len(x) == 0:
        return [f"{'named ' if names else ''}{type_label(x)}(0)"]
    # Saying that one entry was left out would take more room than showing it.
    shown = len(x) if len(x) <= style.max_entries + 1 else style.max_entries
    texts = cells(x.like(x.data[:shown]), style)
    if names:
        lines = named_lines(labels_of(Character(names.data[:shown])), texts, style)
    else:
        left = isinstance(x, Character) and not style.right
        lines = _numbered_lines(align(texts, "left" if left else "right"), style)
    return lines if shown == len(x) else [*lines, omitted_note(f"{len(x) - shown} entries")]


def named_lines(
    names: Sequence[str], texts: Sequence[str], style: Style = DEFAULT_STYLE
) -> list[str]:
    """Texts under their names, all in columns of one width."""
    width = max(widest(names), widest(texts))
    per_line = max(style.line_width // max(width + style.gap, 1), 1)
    gap = " " * style.gap
    return [
        "".join(pad(text, width, "right") + gap for text in row[start : start + per_line])
        for start in range(0, len(texts), per_line)
        for row in (names, texts)
    ]


def _numbered_lines(texts: list[str], style: Style) -> list[str]:
    label_width = len(f"[{len(texts)}]")
    per_line = max((style.line_width - label_width) // max(widest(texts[:1]) + style.gap, 1), 1)
    gap = " " * style.gap
    return [
        gap.join([f"[{start + 1}]".rjust(label_width), *texts[start : start + per_line]])
        for start in range(0, max(len(texts), 1), per_line)
    ]
