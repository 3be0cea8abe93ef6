"""Making, changing and expanding model formulas, and the frames and matrices that they give."""

from __future__ import annotations

from rlike.display import environment_label, value_lines
from rlike.modeling import (
    Encoding,
    ModelFrame,
    Terms,
    as_formula,
    design_matrix,
    make_formula,
    model_frame,
    terms_of,
    training_frame,
    update_formula,
    with_levels,
)
from rlike.modeling.formulas import environment_of, joined, response_of
from rlike.modeling.models import frame_for
from rlike.runtime import Context, Invisible, builtin, current, write_lines
from rlike.syntax import ParseError, parse_expression
from rlike.values import (
    NULL,
    Call,
    Character,
    Double,
    Environment,
    List,
    Promise,
    RError,
    Symbol,
    Value,
    as_character,
    as_double,
    is_frame,
)
from rlike.values.deparse import deparse


@builtin("formula(x, env = parent.frame(), ...)", generic=True)
def formula(x: Value, env: Environment) -> Value:
    """The formula of a fitted model, or a formula from its text."""
    if isinstance(x, List):
        x = _formula_in(x, env)
    found = as_formula(x, env)
    return make_formula(response_of(found), found.args[-1], found.attr(".Environment"))


def _formula_in(x: List, env: Environment) -> Value:
    if is_frame(x) and "terms" not in x.attrs:
        first, *others = map(Symbol, x.names or [""])
        return make_formula(first if others else None, joined("+", others or [first]), env)
    fitted_by = x.get("call")
    written = fitted_by.argument("formula") if isinstance(fitted_by, Call) else None
    found = x.attr("terms") or x.get("terms") or x.get("formula") or written
    if found is None:
        raise RError("invalid formula", hint="Is this a fitted model?")
    return found


@builtin("as.formula(object, env = parent.frame())")
def as_formula_(object_: Value, env: Environment) -> Value:
    """A formula from text, such as one built by `paste`."""
    return as_formula(object_, env)


@builtin("reformulate(termlabels, response = NULL, intercept = TRUE, env = parent.frame())")
def reformulate(
    termlabels: Value, response: Value | None, intercept: bool, env: Environment
) -> Value:
    """A formula from the names of its predictors and its response."""
    if not isinstance(termlabels, Character):
        raise RError("'termlabels' must be a character vector")
    text = "+".join(map(str, termlabels.tolist())) or "1"
    if isinstance(response, Character):
        response = _response_from(response)
    return make_formula(response, parse_expression(text if intercept else f"{text} - 1"), env)


def _response_from(text: Character) -> Value:
    if len(text) != 1:
        raise RError("'response' must be a character string, a symbol or a call")
    try:
        return parse_expression(str(text.data[0]))
    except ParseError:
        return Symbol(text.data[0])


@builtin("print.formula(x, showEnv, ...)")
def print_formula(x: Value, show_env: bool | None) -> Invisible:
    """Show a formula."""
    env = environment_of(x)
    shown = env is not current().globals if show_env is None else show_env
    write_lines([*deparse(x.with_attrs({})), *[environment_label(env)] * shown])
    return Invisible(x)


@builtin("print.terms(x, ...)")
def print_terms(x: Value) -> Invisible:
    """Show a formula with its variables and terms."""
    write_lines(value_lines(x.without("class")))
    return Invisible(x)


@builtin("update.formula(old, new, ...)")
def update_formula_(old: Value, new: Value) -> Value:
    """Change a formula. In the new one, `.` means what stood on that side before."""
    return update_formula(old, new)


@builtin("terms(x, ...)", generic=True)
def terms(x: Value) -> Value:
    """The terms of a fitted model: its formula, expanded."""
    found = isinstance(x, List) and not is_frame(x) and x.get("terms") or x.attr("terms")
    if found is None:
        raise RError("no terms component nor attribute")
    return found


@builtin(
    "terms.formula(x, specials = NULL, abb = NULL, data = NULL, neg.out = TRUE,"
    " keep.order = FALSE, simplify = FALSE, ..., allowDotAsName = FALSE)"
)
def terms_formula(x: Value, data: Value | None, keep_order: bool, simplify: bool) -> Value:
    """Expand a formula into its terms. `data` gives the columns that a `.` stands for."""
    if x.inherits("terms"):
        return x
    expanded = terms_of(x, data, keep_order=keep_order)
    return (expanded._replace(formula=expanded.simplified()) if simplify else expanded).to_r()


@builtin("labels.terms(object, ...)")
def labels_terms(object_: Value) -> Value:
    """The labels of a formula's terms."""
    return object_.attr("term.labels") or NULL


@builtin("delete.response(termobj)")
def delete_response(termobj: Value) -> Value:
    """The terms without their response, as new data need them."""
    return terms_of(termobj).without_response().to_r()


@builtin("drop.terms(termobj, dropx = NULL, keep.response = FALSE)")
def drop_terms(termobj: Value, dropx: list[int] | None, keep_response: bool) -> Value:
    """The terms without those at the given positions."""
    old = Terms.from_r(termobj)
    kept = [i for i in range(len(old.terms)) if i + 1 not in (dropx or ())]
    new = terms_of(old.simplified(kept))
    new = new if keep_response else new.without_response()
    if old.predvars:
        learnt = dict(zip(old.names, old.predvars, strict=True))
        new = new._replace(predvars=[learnt[name] for name in new.names])
    return new.to_r()


@builtin("offset(object)")
def offset_(object_: Value) -> Value:
    """In a formula, a term whose coefficient is fixed at 1."""
    return object_


@builtin(
    "model.frame(formula, data = NULL, subset, na.action, drop.unused.levels = FALSE,"
    " xlev = NULL, ..., weights, offset)",
    generic=True,
)
def model_frame_(
    formula: Value,
    data: Value | None,
    subset: Promise | None,
    na_action: Value | None,
    drop_unused_levels: bool,
    xlev: List | None,
    weights: Promise | None,
    offset: Promise | None,
    context: Context,
) -> Value:
    """The variables of a formula or a fitted model, in the rows that have no missing value."""
    if isinstance(formula, List) and "terms" in formula.attrs:
        return formula
    if isinstance(formula, List) and not is_frame(formula):
        found = frame_for(formula, terms(formula), data) if data else training_frame(formula)
        return found.to_r()
    if na_action is None and context.supplied("na.action"):
        na_action = Character(["na.pass"])
    frame = model_frame(
        formula,
        data,
        subset=subset,
        weights=weights,
        offset=offset,
        na_action=na_action,
        drop_unused=drop_unused_levels,
    )
    return _relevelled(frame, xlev).to_r()


def _relevelled(frame: ModelFrame, xlev: List | None) -> ModelFrame:
    columns = dict(frame.columns)
    for name, levels in xlev.items() if xlev else ():
        if name in columns:
            columns[name] = with_levels(name, columns[name], as_character(levels).tolist())
    return frame._replace(columns=columns)


@builtin("model.matrix(object, data, contrasts.arg = NULL, xlev = NULL, ...)", generic=True)
def model_matrix(
    object_: Value, data: Value | None, contrasts_arg: List | None, xlev: List | None
) -> Value:
    """The design matrix: a column for each coefficient, with dummies for factors and text.

    Example:
    head(model.matrix(~ 0 + gender + age, titanic))
    """
    if isinstance(object_, List) and not is_frame(object_):
        encoding = Encoding.of_model(object_)
        frame = encoding.frame(data, na_action="na.omit") if data else training_frame(object_)
        return encoding.design(frame).to_r()
    return design_matrix(_relevelled(_frame_from(object_, data), xlev), contrasts_arg).to_r()


def _frame_from(formula: Value, data: Value | None) -> ModelFrame:
    if data is None or "terms" not in data.attrs:
        return model_frame(formula, data, drop_unused=False)
    frame = ModelFrame.of_table(data, terms_of(formula, data))
    if not frame.columns.keys() >= set(frame.terms.names):
        raise RError("model frame and formula mismatch in model.matrix()")
    return frame


@builtin('model.response(data, type = "any")')
def model_response(data: List, type_: str) -> Value:
    """The response in a model frame."""
    frame = ModelFrame.from_r(data)
    if frame.terms.response is None:
        return NULL
    response = frame.response if type_ == "any" else as_double(frame.response)
    if response.is_matrix and response.array.shape[1] > 1:
        return response.with_dimnames(frame.rows, response.axis_labels(1))
    return response.without("dim", "dimnames").with_names(frame.rows)


@builtin("model.weights(x)")
def model_weights(x: List) -> Value | None:
    """The weights in a model frame."""
    return x.get("(weights)")


@builtin("model.offset(x)")
def model_offset(x: List) -> Value | None:
    """The sum of the offsets in a model frame."""
    total = ModelFrame.from_r(x).offset
    return None if total is None else Double(total)


@builtin(".getXlevels(Terms, m)")
def get_xlevels(terms: Value, m: List) -> Value:
    """The levels of each factor in a model frame, which `model.frame` takes as `xlev`."""
    return Encoding.of_frame(ModelFrame.of_table(m, Terms.from_r(terms))).components()["xlevels"]
