"""From a formula and a table to the numbers that a model fits, and back for new data.

    frame = model_frame(formula, data, subset=subset, na_action=na_action)
    design = design_matrix(frame)
    slopes = solve(design.x, frame.response)
    model = List.named({"coefficients": ..., **design.encoding.components()})

    x = Encoding.of_model(model).encode(newdata).x

A model that splits on raw columns, as a tree does, reads `frame.predictors`, keeps
`Encoding.of_frame(frame).components()`, and later reads `encoding.frame(newdata).predictors`.
"""

from rlike.modeling.design import INTERCEPT, Design, Encoding, design_matrix
from rlike.modeling.formulas import as_formula, make_formula
from rlike.modeling.frames import ModelFrame, model_frame
from rlike.modeling.models import (
    call_of,
    dropped_rows_text,
    frame_for,
    number,
    padded,
    training_design,
    training_frame,
    with_arguments,
)
from rlike.modeling.new_data import missing_column, with_levels
from rlike.modeling.significance import chi_square_p, f_p_value, t_quantile, two_sided_p
from rlike.modeling.tables import (
    anova_lines,
    anova_table,
    augmented,
    broom_table,
    chosen_positions,
    interval_table,
    log_likelihood,
    tails,
)
from rlike.modeling.terms import Terms, terms_of, update_formula

__all__ = [
    "INTERCEPT",
    "Design",
    "Encoding",
    "ModelFrame",
    "Terms",
    "anova_lines",
    "anova_table",
    "as_formula",
    "augmented",
    "broom_table",
    "call_of",
    "chi_square_p",
    "chosen_positions",
    "design_matrix",
    "dropped_rows_text",
    "f_p_value",
    "frame_for",
    "interval_table",
    "log_likelihood",
    "make_formula",
    "missing_column",
    "model_frame",
    "number",
    "padded",
    "t_quantile",
    "tails",
    "terms_of",
    "training_design",
    "training_frame",
    "two_sided_p",
    "update_formula",
    "with_arguments",
    "with_levels",
]
