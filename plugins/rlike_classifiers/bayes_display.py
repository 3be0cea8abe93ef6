"""What the naivebayes package's models share: their priors, and the frame of what they print."""

from __future__ import annotations

from collections.abc import Sequence

from rlike.plugin.api import (
    Character,
    Double,
    Integer,
    List,
    Value,
    Vector,
    deparse,
    format_number,
    level_counts,
    levels_of,
    number,
    option,
    print_under,
    write,
    write_lines,
)
from rlike_classifiers import cases


def priors(y: Vector, given: Double | None) -> Double:
    levels, sizes = levels_of(y), level_counts(y)
    if given is not None:
        return Double(cases.checked_prior(given, len(levels))).with_names(levels)
    shares = Double(sizes / sizes.sum()).with_attr("dim", Integer([len(levels)]))
    return shares.with_dimnames(levels, axes=[""]).with_class("table")


def dashes() -> str:
    return "-" * option("width", 80)


def rule() -> str:
    return f"\n{dashes()} \n"


def _banner(title: str) -> str:
    width = option("width", 80)
    return ("=" * ((width - len(title) - 2) // 2) + f" {title} ").ljust(width, "=")


def print_opening(model: List, title: str) -> None:
    print_under(f"\n{_banner(title)}\n\nCall:\n", model.get("call"))
    write(f"{rule()} \nLaplace smoothing: {format_number(number(model.get('laplace')))}\n")
    print_under(f"{rule()} \nA priori probabilities: \n", model.get("prior"))


def print_summary(model: List, title: str, features: int, details: Sequence[str] = ()) -> None:
    levels = model.field("levels", Character).tolist()
    facts = {
        "Call": " ".join(deparse(model.field("call", Value))),
        "Laplace": format_number(number(model.get("laplace"))),
        "Classes": len(levels),
        "Samples": len(model.field("data", List).field("y", Vector)),
        "Features": features,
    }
    write_lines(["", f"{_banner(title)} ", " ", *(f"- {k}: {fact} " for k, fact in facts.items())])
    write_lines([*details, "- Prior probabilities: "])
    for level, share in zip(levels, model.field("prior", Double).tolist(), strict=True):
        write(f"    - {level}: {format_number(round(share, 4))}\n")
    write(rule())
