"""R's pictures are ggplots. These too are lists, which are drawn when they are printed."""

from __future__ import annotations

from collections.abc import Mapping

from rlike.plugin.api import (
    List,
    Look,
    Value,
    make_frame,
)

NOT_NUMBERS = "'data' must be numeric, without missing values"


def make_picture(frame: Mapping[str, Value], style: Mapping[str, object], kind: str) -> Value:
    return List.named({"data": make_frame(frame), "style": List.named(style)}).with_class(kind)


def style_of(picture: List) -> Look:
    return Look(dict(picture.field("style", List).items()))
