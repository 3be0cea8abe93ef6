"""What least squares needs of its data, with errors that name the column at fault."""

from __future__ import annotations

import numpy as np

from rlike.plugin.api import (
    Array,
    Design,
    ModelFrame,
    RError,
    Solution,
    require_finite,
)


def require_finite_data(design: Design, frame: ModelFrame, y: Array) -> None:
    require_finite(design.x, design.columns, "NA/NaN/Inf in 'x'", design.rows)
    for name, values in ((frame.response_name, y), ("The offset", frame.offset)):
        if values is not None:
            require_finite(values, [name], "NA/NaN/Inf in 'y'", design.rows)


def require_full_rank(design: Design, solution: Solution) -> None:
    if solution.rank < len(design.columns):
        name = design.columns[int(np.isnan(solution.coefficients).argmax())]
        hint = f"{name} is a combination of the columns before it."
        raise RError("singular fit encountered", hint=hint)
