"""`jmp_report`, and its printing."""

from __future__ import annotations

from rlike.plugin.api import (
    NULL,
    Character,
    Invisible,
    List,
    Unsupported,
    Value,
    as_character,
    as_double,
    as_list,
    builtin,
    fitted_model,
    write_lines,
)
from rlike_regression.holdout import validation_table
from rlike_regression.jmp.networks import from_neuralnet, from_nnet, network_sections
from rlike_regression.jmp.performance import performance_sections, residual_section
from rlike_regression.jmp.regressions import regression_sections
from rlike_regression.jmp.tables import table_lines
from rlike_regression.model import regression

R_PACKAGE = "rlike"


@builtin("jmp_report(model, expanded = FALSE, validation = NULL)")
def jmp_report(model: Value, expanded: bool, validation: Value | None) -> List:
    """Show a regression, a logit or a neural net as JMP would.

    JMP codes a factor so that its levels' effects sum to zero, where R compares each level with the
    first. The estimates differ from `summary`'s, and the predictions do not. `expanded = TRUE` adds
    the omitted last level. `validation` is a table of held-out rows to measure the errors on.

    Example:
    fit <- lm(Price ~ Age_08_04 + KM + Fuel_Type + factor(Met_Color), data = ToyotaCorolla)
    jmp_report(fit, expanded = TRUE)
    """
    rows = None if validation is None else validation_table(validation)
    if model.inherits("lm"):
        response = regression(model).frame.response_name
        sections = _regression_report(as_list(model), expanded, rows)
    else:
        response, sections = _network_report(model, rows)
    report = List.named(sections).with_attr("title", Character([f"Response {response}"]))
    return report.with_class("jmp_report")


def _regression_report(fit: List, expanded: bool, validation: List | None) -> dict[str, List]:
    model, view = regression(fit), fitted_model(fit)
    classifies = view.task == "classification"
    sections = regression_sections(model, expanded, view.levels[-1] if classifies else None)
    if classifies or validation is not None:
        return sections | performance_sections(view, validation)
    residuals = model.residuals("response")[model.used]
    return sections | {"residuals": residual_section({"Training": residuals})}


def _network_report(model: Value, validation: List | None) -> tuple[str, dict[str, List]]:
    if model.inherits("nn"):
        net = from_neuralnet(as_list(model))
    elif model.inherits("nnet") and not model.inherits("multinom"):
        net = from_nnet(as_list(model), fitted_model(model).response or "y")
    else:
        raise Unsupported(
            f"jmp_report() cannot show a {fitted_model(model).kind.title}.",
            hint="It takes a model from lm(), glm(), neuralnet() or nnet().",
        )
    sections = network_sections(net)
    if _has_several_responses(as_list(model)):
        if validation is not None:
            raise Unsupported("'validation' needs a net with one response.")
        return ", ".join(net.outputs), sections
    view = fitted_model(model)
    return view.response or "", sections | performance_sections(view, validation)


def _has_several_responses(net: List) -> bool:
    """Whether its outputs are neither one number nor a dummy for each class."""
    targets = as_double(net.get("response") or NULL).array
    return targets.ndim == 2 and targets.shape[1] > 1 and bool((targets.sum(axis=1) != 1).any())


@builtin("print.jmp_report(x, ...)")
def print_jmp_report(x: List) -> Invisible:
    """Show each of a report's tables."""

    def text(value: Value, name: str) -> list[str]:
        return as_character(value.attr(name) or NULL).tolist()

    write_lines(text(x, "title"))
    for section in x.tolist():
        title, lines = "".join(text(section, "title")), table_lines(section)
        rule = "-" * max(len(title), *map(len, lines))
        write_lines(["", title, rule, *lines, *text(section, "footnote")])
    return Invisible(x)
