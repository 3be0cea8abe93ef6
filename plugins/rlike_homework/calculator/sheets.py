"""Writing on a worksheet, where text stays text and every formula comes with its result."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import quote_sheetname, xl_rowcol_to_cell

from rlike.plugin.api import Unsupported

Content = float | str | bool
Style = Mapping[str, object]

_LONGEST_FORMULA = 8192
_NAVY, _RULE = "#1F3864", "#BFBFBF"

PLAIN: Style = {}
TITLE: Style = {"bold": True, "font_size": 16, "font_color": _NAVY}
HEADING: Style = {"bold": True, "font_size": 12, "font_color": _NAVY}
REMARK: Style = {"italic": True, "font_color": "#595959"}
WARNING: Style = {"italic": True, "font_color": "#C00000", "indent": 1}
HEADER: Style = {"bold": True, "font_color": "white", "bg_color": _NAVY}
RIGHT: Style = {"align": "right"}
NUMBER: Style = {**RIGHT, "num_format": "#,##0.000000"}
STEP: Style = {"bold": True, "bg_color": "#F2F2F2", "num_format": "General"}  # exp() can be huge
EDITABLE: Style = {**RIGHT, "bg_color": "#FFF2CC", "border": 1, "border_color": _RULE}
RESULT: Style = {**NUMBER, "bold": True, "bg_color": "#C6E0B4", "border": 1, "border_color": _RULE}


class Sheet:
    """Rows and columns count from 0."""

    def __init__(self, book: Workbook, name: str) -> None:
        self.name = name
        self.worksheet = book.add_worksheet(name)
        self.worksheet.set_landscape()
        self.worksheet.fit_to_pages(1, 0)
        self._book = book
        self._formats: dict[tuple[tuple[str, object], ...], object] = {}

    def address(self, row: int, column: int) -> str:
        """As another sheet refers to this cell."""
        return f"{quote_sheetname(self.name)}!{xl_rowcol_to_cell(row, column, True, True)}"

    def put(self, row: int, column: int, content: Content, style: Style = PLAIN) -> None:
        sheet, look = self.worksheet, self._format(style)
        if isinstance(content, bool):
            sheet.write_boolean(row, column, content, look)
        elif not isinstance(content, str):
            sheet.write_number(row, column, content, look)
        elif content.startswith("<r>"):  # XlsxWriter would pass this on as its own markup
            sheet.write_rich_string(row, column, "<", "r", content[2:], look)
        else:
            sheet.write_string(row, column, content, look)

    def put_header(self, row: int, labels: Sequence[str], style: Style = HEADER) -> None:
        for column, label in enumerate(labels):
            self.put(row, column, label, {**style, **RIGHT} if column else style)

    def put_formula(
        self, row: int, column: int, formula: str, result: Content, style: Style = NUMBER
    ) -> None:
        if len(formula) > _LONGEST_FORMULA or column >= self.worksheet.xls_colmax:
            raise Unsupported("this model is too large for Excel")
        if isinstance(result, float | np.floating) and not math.isfinite(result):
            result = "#NUM!"
        self.worksheet.write_formula(row, column, f"={formula}", self._format(style), result)

    def _format(self, style: Style) -> object:
        key = tuple(style.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format(dict(style))
        return self._formats[key]
