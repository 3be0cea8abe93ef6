"""Everything that a plugin may import. The bundled plugins use nothing else.

`__all__`, at the end, lists the names by purpose, in the groups that docs/plugins.md describes.
"""

from rlike.display import (
    Style,
    align,
    coefficient_lines,
    format_number,
    format_numbers,
    format_pval,
    format_pvals,
    grid_lines,
    named_lines,
    value_lines,
    wrap,
    zap_small,
)
from rlike.display.text import display_width, escape, widest
from rlike.display.wording import counted, decimals_for, listed, percent, plain
from rlike.graphics import (
    Look,
    colours,
    current_panel,
    draw_line,
    draw_points,
    draw_polygons,
    draw_rectangles,
    draw_segments,
    draw_series,
    draw_text,
    figure,
    name_ticks,
    new_panel,
)
from rlike.graphics.colours import colour_codes
from rlike.graphics.devices import page_size
from rlike.graphics.labels import label_texts
from rlike.graphics.marks import line_types
from rlike.graphics.panels import LETTER_WIDTH, panel_points
from rlike.library.base.arrays.qr import CompactQR
from rlike.library.base.arrays.tables import count_table
from rlike.library.base.crossing import cell_codes
from rlike.library.base.text.naming import numbered_repeats, repaired_names
from rlike.library.base.text.patterns import compile_pattern, literal_text
from rlike.library.base.text.strings import as_text, each_string
from rlike.library.files.access import write_bytes
from rlike.library.files.connections import Connection, file_argument, input_of, write_text
from rlike.library.files.tables.cells import Cells, Notation
from rlike.library.files.tables.fields import Dialect
from rlike.library.files.tables.grid import Shape
from rlike.library.files.tables.oddities import note_numbers_as_text, note_spellings, note_table
from rlike.library.files.tables.reading import Search, read_cells
from rlike.library.graphics.calendars import is_calendar
from rlike.library.graphics.legends import legend_outside
from rlike.library.stats import special
from rlike.library.stats.distances import (
    dist_size,
    make_dist,
    require_room,
    row_distances,
    square_form,
)
from rlike.library.stats.inference.htest import htest
from rlike.library.stats.probability.random_stream import RandomStream, session_stream
from rlike.library.stats.quantiles import quantiles
from rlike.library.stats.row_maxima import random_argmax
from rlike.library.stats.samples import Table, is_numeric, midranks, numbers_of, table_of
from rlike.modeling import (
    INTERCEPT,
    Design,
    Encoding,
    ModelFrame,
    Terms,
    anova_lines,
    anova_table,
    as_formula,
    augmented,
    broom_table,
    call_of,
    chi_square_p,
    chosen_positions,
    design_matrix,
    dropped_rows_text,
    f_p_value,
    frame_for,
    interval_table,
    log_likelihood,
    make_formula,
    missing_column,
    model_frame,
    number,
    padded,
    t_quantile,
    tails,
    terms_of,
    training_design,
    training_frame,
    two_sided_p,
    update_formula,
    with_arguments,
    with_levels,
)
from rlike.modeling.checks import require_finite, require_numbers, require_rows, require_weights
from rlike.modeling.contrasts import contrast_matrix
from rlike.modeling.formulas import free_names, is_dot, joined, response_of
from rlike.modeling.halves import in_halves
from rlike.modeling.least_squares import (
    TOLERANCE,
    Solution,
    least_squares,
    linear_predictor,
    unscaled_covariance,
    wide_product,
)
from rlike.modeling.models import call_lines
from rlike.modeling.significance import normal_cdf, normal_quantile
from rlike.modeling.softmax import softmax
from rlike.modeling.tables import significant
from rlike.modeling.wald import wald_columns, wald_limits, wald_table
from rlike.plugin.estimators import likeliest
from rlike.plugin.explanation import explanation, influences, overview, performance
from rlike.plugin.fitted import FittedModel, fitted_model, model_kinds
from rlike.plugin.hooks import hookimpl, submodules
from rlike.plugin.kinds import Example, ModelKind, Task, Training, formula_training
from rlike.plugin.progress import with_progress
from rlike.plugin.questions import ChoiceQuestion, ModelQuestion, NumberQuestion, TermsQuestion
from rlike.plugin.simple import simple_model
from rlike.runtime import (
    Context,
    Dots,
    Invisible,
    LazyDots,
    Subscripts,
    as_evaluated,
    as_function,
    builtin,
    call,
    constant,
    current,
    evaluate,
    generic,
    match_choice,
    message,
    note,
    write,
    write_lines,
)
from rlike.runtime.builtins import Builtin
from rlike.runtime.toplevel import print_under
from rlike.syntax import parse_expression
from rlike.values import (
    MISSING,
    NA_INTEGER,
    NA_LOGICAL,
    NA_REAL,
    NULL,
    Array,
    Atomic,
    Attributes,
    Call,
    Character,
    Double,
    Environment,
    Function,
    Integer,
    List,
    Logical,
    Mask,
    Null,
    Numeric,
    Promise,
    RError,
    Symbol,
    Unsupported,
    Value,
    Vector,
    as_character,
    as_double,
    as_factor,
    as_integer,
    as_list,
    as_logical,
    box,
    class_of,
    closest,
    codes_of,
    coerce,
    common_kind,
    is_factor,
    is_frame,
    is_text,
    levels_of,
    make_factor,
    make_frame,
    option,
    row_count,
    row_labels,
    unfactor,
    warn,
)
from rlike.values.conversion import from_python, to_python
from rlike.values.deparse import backquote, deparse, deparse_line
from rlike.values.environment import EMPTY_ENVIRONMENT
from rlike.values.factors import drop_unused_levels, level_counts
from rlike.values.frames import (
    AutomaticRowNames,
    has_automatic_row_names,
    row_names,
    take_rows,
    with_automatic_row_names,
)
from rlike.values.grouping import group, group_rows, match
from rlike.values.joins import key_codes
from rlike.values.language import Splice, is_call_to, name_of, rewrite, walk
from rlike.values.memory import require_memory
from rlike.values.missing import incomplete_rows
from rlike.values.numerals import number_text, parse_number
from rlike.values.ordering import in_code_point_order, ordering, positions_by_group, stable_order
from rlike.values.watched import Watched

__all__ = [  # noqa: RUF022
    # Registering
    "hookimpl", "submodules",

    # Declaring and calling functions
    "Builtin", "Context", "Dots", "Function", "Invisible", "LazyDots", "Subscripts", "as_function",
    "builtin", "call", "constant", "current", "generic", "match_choice", "option",

    # Values
    "NA_INTEGER", "NA_LOGICAL", "NA_REAL", "NULL", "Array", "Atomic", "Attributes", "Character",
    "Double", "Integer", "List", "Logical", "Mask", "Null", "Numeric", "Value", "Vector",
    "as_character", "as_double", "as_integer", "as_list", "as_logical", "box", "class_of", "coerce",
    "common_kind", "from_python", "is_numeric", "to_python",

    # Factors and data frames
    "AutomaticRowNames", "as_factor", "cell_codes", "codes_of", "count_table", "drop_unused_levels",
    "group", "group_rows", "has_automatic_row_names", "in_code_point_order", "incomplete_rows",
    "is_factor", "is_frame", "is_text", "key_codes", "level_counts", "levels_of", "make_factor",
    "make_frame", "match", "ordering", "positions_by_group", "row_count", "row_labels", "row_names",
    "take_rows", "unfactor", "stable_order", "with_automatic_row_names",

    # R code
    "EMPTY_ENVIRONMENT", "MISSING", "Call", "Environment", "Promise", "Splice", "Symbol", "Watched",
    "as_evaluated", "backquote", "deparse", "deparse_line", "evaluate", "is_call_to", "name_of",
    "parse_expression", "rewrite", "walk",

    # Errors and output
    "RError", "Unsupported", "closest", "message", "note", "print_under", "require_memory",
    "require_room", "warn", "with_progress", "write", "write_lines",

    # Printing and wording
    "Style", "align", "coefficient_lines", "counted", "decimals_for", "display_width", "escape",
    "format_number", "format_numbers", "format_pval", "format_pvals", "grid_lines", "listed",
    "named_lines", "number_text", "percent", "plain", "value_lines", "widest", "wrap", "zap_small",
    "significant",

    # Formulas and designs
    "Design", "Encoding", "INTERCEPT", "ModelFrame", "Terms", "as_formula", "call_lines",
    "contrast_matrix", "design_matrix", "frame_for", "free_names", "is_dot", "joined",
    "make_formula", "missing_column", "model_frame", "response_of", "terms_of", "training_design",
    "training_frame", "update_formula", "with_levels",

    # Checking a model's data
    "require_finite", "require_numbers", "require_rows", "require_weights",

    # Model results
    "anova_lines", "anova_table", "augmented", "broom_table", "call_of", "chosen_positions",
    "dropped_rows_text", "htest", "interval_table", "likeliest", "log_likelihood", "number",
    "padded", "tails", "wald_columns", "wald_limits", "wald_table", "with_arguments",

    # Describing and teaching a model
    "ChoiceQuestion", "Example", "FittedModel", "ModelKind", "ModelQuestion", "NumberQuestion",
    "Task", "TermsQuestion", "Training", "explanation", "fitted_model", "formula_training",
    "influences", "model_kinds", "overview", "performance", "simple_model",

    # Numerics
    "TOLERANCE", "CompactQR", "RandomStream", "Solution", "Table", "chi_square_p", "dist_size",
    "f_p_value", "in_halves", "least_squares", "linear_predictor", "make_dist", "midranks",
    "normal_cdf", "normal_quantile", "numbers_of", "quantiles", "random_argmax", "row_distances",
    "session_stream", "softmax", "special", "square_form", "t_quantile", "table_of", "two_sided_p",
    "unscaled_covariance",
    "wide_product",

    # Plots
    "LETTER_WIDTH", "Look", "colour_codes", "colours", "current_panel", "draw_line", "draw_points",
    "draw_polygons", "draw_rectangles", "draw_segments", "draw_series", "draw_text", "figure",
    "is_calendar", "label_texts", "legend_outside", "line_types", "name_ticks", "new_panel",
    "page_size", "panel_points",

    # Strings and files
    "Cells", "Connection", "Dialect", "Notation", "Search", "Shape", "as_text", "compile_pattern",
    "each_string", "file_argument", "input_of", "note_numbers_as_text", "note_spellings",
    "note_table", "numbered_repeats",
    "parse_number", "read_cells", "repaired_names", "write_bytes", "write_text", "literal_text",
]  # fmt: skip
