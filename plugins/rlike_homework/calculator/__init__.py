"""A fitted model as an Excel workbook.

The model becomes a `Recipe`: tables of cells, each a constant or an expression over other cells.
An expression can be both written as a formula and computed, so the workbook holds live formulas
with their results, and a recipe is checked against the model before anything is written.
"""

from __future__ import annotations

from rlike.plugin.api import Unsupported
from rlike_homework.calculator.networks import network_recipe
from rlike_homework.calculator.regressions import regression_recipe
from rlike_homework.calculator.workbook import write_workbook
from rlike_homework.scenario import Scenario
from rlike_homework.subject import Subject

_RECIPES = {"lm": regression_recipe, "glm": regression_recipe, "nn": network_recipe}


def workbook_for(subject: Subject, scenario: Scenario) -> bytes:
    kind = subject.fitted.kind
    if kind.r_class not in _RECIPES:
        raise Unsupported(
            f"rlike cannot write a calculator for a {kind.title}",
            hint="It writes them for lm, glm and neuralnet. sensitivity() works for any model.",
        )
    return write_workbook(_RECIPES[kind.r_class](subject), scenario)
