"""Finding a model's predictors in new data: by name, of the same kind, with the same levels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from rlike.display.wording import listed
from rlike.modeling.formulas import code_label, free_names
from rlike.modeling.frames import ModelFrame, apply_na_action
from rlike.modeling.terms import Terms
from rlike.modeling.variables import as_model_data, data_class, evaluate_columns, scope_of
from rlike.runtime import note
from rlike.values import (
    MISSING,
    Call,
    Character,
    Double,
    Environment,
    Integer,
    List,
    RError,
    Symbol,
    Value,
    Vector,
    as_factor,
    closest,
    codes_of,
    is_factor,
    is_frame,
    levels_of,
    make_factor,
    row_count,
)
from rlike.values.frames import AutomaticRowNames, row_names
from rlike.values.identity import identical
from rlike.values.language import name_of, rewrite

_CATEGORICAL = {"factor", "ordered", "character"}


def new_frame(
    training: Terms,
    xlevels: Mapping[str, Sequence[str]],
    newdata: Value,
    offset: Value | None,
    na_action: Value | str,
) -> ModelFrame:
    data = as_model_data(newdata, "newdata") or List([])
    if training.response is not None and any(len(t) > 1 and 0 in t for t in training.terms):
        raise RError(
            f"cannot predict '{training.names[0]}', which is also in an interaction",
            hint="Take it out of the right side of the formula, and fit the model again.",
        )
    terms = training.without_response()
    names, sources = terms.names, terms.predvars or terms.variables
    code = {names[i]: sources[i] for i in sorted([*terms.predictors, *terms.offsets])}
    if offset is not None:
        code["(offset)"] = offset
    if isinstance(data, List):
        code = {name: _reading_from(data, expr, terms.env) for name, expr in code.items()}
    columns = evaluate_columns(code, scope_of(data, terms.env))
    _check_kinds(columns, terms.data_classes)
    for name in columns.keys() & xlevels.keys():
        columns[name] = with_levels(name, columns[name], xlevels[name])
    size = row_count(next(iter(columns.values()), data))
    rows = row_names(data) if is_frame(data) else AutomaticRowNames(size)
    if size != len(rows):
        raise RError(
            f"'newdata' had {len(rows)} rows but variables found have {size} rows",
            hint="Give newdata a column for every variable in the formula.",
        )
    return apply_na_action(ModelFrame(terms, columns, rows), na_action)


def _reading_from(data: List, code: Value, env: Environment) -> Value:
    """Code that takes its variable from the new rows, where R might fall back on the old ones."""
    columns, needed = data.names or [], free_names(code)
    for name in needed:
        if name not in columns and env.owner(name) is None:
            raise missing_column(name, columns)
    if not needed or not set(needed).isdisjoint(columns):
        return code

    def redirect(node: Value) -> Value | None:
        found = column_of_table(node, env)
        if found is None:
            return None
        table, name = found
        new, old = data.get(name), table.get(name)
        if new is None:
            raise missing_column(name, columns)
        if old is None or not identical(new, old):
            note(
                f"The formula says {code_label(node)}, so R would ignore newdata and return the"
                " fitted values. rlike has predicted for the new rows. For R to agree, name the"
                " columns alone and pass the table as data =, as in lm(y ~ x, data = d)."
            )
        return Symbol(name)

    redirected = rewrite(code, redirect)
    if set(free_names(redirected)).isdisjoint(columns):
        raise missing_column(needed[0], columns)
    return redirected


def column_of_table(node: Value, env: Environment) -> tuple[List, str] | None:
    """The table and the column in `d$x`, `d[["x"]]`, `d[, "x"]` or `d[, 2]`."""
    if not isinstance(node, Call) or node.name not in ("$", "[[", "["):
        return None
    owner, *others, index = node.args
    table = env.lookup(owner.name) if isinstance(owner, Symbol) else None
    if not isinstance(table, List) or any(other is not MISSING for other in others):
        return None
    names = table.names or []
    if isinstance(index, Double | Integer) and 1 <= index.data[0] <= len(names):
        return table, names[int(index.data[0]) - 1]
    name = name_of(index) if node.name == "$" or isinstance(index, Character) else None
    return None if name is None else (table, name)


def missing_column(name: str, columns: Sequence[str]) -> RError:
    """The error for new data that lack a column which the model was trained on."""
    near = closest(name, columns)
    advice = f", but it has '{near}'." if near else ", which the model needs."
    return RError(f"object '{name}' not found", hint=f"newdata has no column '{name}'{advice}")


def _check_kinds(columns: Mapping[str, Vector], classes: Character | None) -> None:
    trained = dict(zip(classes.names or [], classes.tolist(), strict=True)) if classes else {}
    for name, column in columns.items():
        new = data_class(column)
        old = trained.get(name, new)
        if old != new and not {old, new} <= _CATEGORICAL:
            advice = "in quotes, or as a factor" if old in _CATEGORICAL else f"as {old} values"
            raise RError(
                f'variable \'{name}\' was fitted with type "{old}" but type "{new}" was supplied',
                hint=f"Give {name} as it was in training: {advice}.",
            )


def with_levels(name: str, column: Vector, levels: Sequence[str]) -> Integer:
    """The column as a factor with the training levels. Any other level is an error."""
    factor = as_factor(column)
    labels, codes = levels_of(factor), codes_of(factor)
    position = {level: i for i, level in enumerate(levels)}
    unseen = [labels[i] for i in np.unique(codes) if i >= 0 and labels[i] not in position]
    if unseen:
        near = closest(unseen[0], filter(None, levels))
        raise RError(
            f"factor {name} has new level{'s' * (len(unseen) > 1)} {', '.join(map(str, unseen))}",
            hint=f"In training, {name} was never '{unseen[0]}'. "
            + (
                f"Did you mean '{near}'?"
                if near
                else f"Its levels were {listed(map(str, levels))}."
            ),
        )
    recoded = np.array([*(position.get(label, -1) for label in labels), -1])[codes]
    return make_factor(recoded, levels, ordered=is_factor(column) and column.inherits("ordered"))
