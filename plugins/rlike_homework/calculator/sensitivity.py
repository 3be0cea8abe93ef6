"""The two-way table and its chart.

Excel's own data tables do not survive other spreadsheets, so each cell of the table gets a row of
ordinary formulas on the sheet "Workings", with a column for each step of the recipe.
"""

from __future__ import annotations

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from rlike_homework.calculator import sheets
from rlike_homework.calculator.expressions import Addresses, Cell
from rlike_homework.calculator.recipe import Recipe
from rlike_homework.calculator.sheets import Content, Sheet
from rlike_homework.inputs import Input
from rlike_homework.plots import PALETTE
from rlike_homework.scenario import Scenario
from rlike_homework.tables import decimals_to_show

_HEADER_ROW = 4
_MOST_SERIES = 255
_COLOUR_SCALE = {"type": "2_color_scale", "min_color": "#FFFFFF", "max_color": "#5B9BD5"}


def content_of(source: Input, value: float | str) -> Content:
    return str(value) if source.is_text else bool(value) if source.is_logical else float(value)


class SensitivitySheets:
    def __init__(self, book: Workbook, recipe: Recipe, scenario: Scenario) -> None:
        self._book = book
        self._recipe = recipe
        self._scenario = scenario
        self._table = Sheet(book, "Sensitivity")
        self._workings = Sheet(book, "Workings")
        self._results = recipe.results(scenario.cases())
        self._varied = {entry.input.name: entry.cell for entry in recipe.entries}

    def write(self, calculator: Addresses) -> None:
        rows, columns = self._scenario.shape
        predictions = np.broadcast_to(self._recipe.prediction.value(self._results), rows * columns)
        shown = f"{0:.{decimals_to_show(predictions)}f}"
        style = {**sheets.RIGHT, "num_format": f"#,##{shown}"}
        self._write_margins()
        for case, (row, column) in enumerate(np.ndindex(rows, columns)):
            row, column = _HEADER_ROW + 1 + row, 1 + column
            answer = self._write_case(case, self._margins(row, column), calculator)
            self._table.put_formula(row, column, answer, predictions[case], style)
        sheet = self._table.worksheet
        sheet.conditional_format(_HEADER_ROW + 1, 1, _HEADER_ROW + rows, columns, _COLOUR_SCALE)
        sheet.insert_chart(_HEADER_ROW + rows + 2, 0, self._chart(f"#,##{shown}"))
        sheet.set_column(0, 0, max(16, len(self._scenario.x.name) + 2))
        sheet.set_column(1, columns, 14)
        sheet.hide_gridlines(2)
        sheet.fit_to_pages(1, 1)
        self._workings.worksheet.set_column(0, len(self._recipe.steps) + 2, 16)
        self._workings.worksheet.set_row(0, 48)
        self._workings.worksheet.freeze_panes(1, 0)

    def _write_margins(self) -> None:
        table, (x, by, *_) = self._table, self._scenario
        outcome = self._recipe.prediction.label
        table.put(0, 0, f"{outcome} by {x.name}" + (f" and {by.name}" if by else ""), sheets.TITLE)
        remark = "The other inputs are those of the Calculator sheet. Yellow cells can be changed."
        table.put(1, 0, remark, sheets.REMARK)
        table.put(_HEADER_ROW, 0, x.name, {**sheets.HEADER, **sheets.RIGHT})
        for row, value in enumerate(x.values, start=_HEADER_ROW + 1):
            table.put(row, 0, content_of(x.input, value), sheets.EDITABLE)
        if by is None:
            table.put(_HEADER_ROW, 1, "Prediction", {**sheets.HEADER, **sheets.RIGHT})
            return
        for column, value in enumerate(by.values, start=1):
            table.put(_HEADER_ROW - 1, column, by.name, {**sheets.HEADER, **sheets.RIGHT})
            table.put(_HEADER_ROW, column, content_of(by.input, value), sheets.EDITABLE)

    def _margins(self, row: int, column: int) -> dict[Cell, str]:
        """The inputs that this cell of the table takes from its margins."""
        x, by, *_ = self._scenario
        margins = {self._varied[x.name]: self._table.address(row, 0)}
        if by:
            margins[self._varied[by.name]] = self._table.address(_HEADER_ROW, column)
        return margins

    def _write_case(self, case: int, margins: Addresses, calculator: Addresses) -> str:
        """Work one case out in a row, and give the address of its prediction."""
        sheet, addresses = self._workings, {**calculator, **margins}
        row, column = case + 1, 0
        for step in self._recipe.steps:
            assert step.content is not None
            if isinstance(step.content, Cell):  # a mere link needs no column
                addresses[step] = addresses[step.content]
                continue
            values = step.value(self._results)
            formula = step.content.formula(addresses)
            sheet.put_formula(row, column, formula, values[case % len(values)], sheets.RIGHT)
            if case == 0:
                sheet.put(0, column, step.label, {**sheets.HEADER, "text_wrap": True})
            addresses[step] = xl_rowcol_to_cell(row, column)
            column += 1
        return f"{sheet.name}!{addresses[self._recipe.prediction]}"

    def _chart(self, number_format: str) -> object:
        """Its titles point at cells, for XlsxWriter takes some texts for formulas."""
        scenario, name = self._scenario, self._table.name
        rows, columns = scenario.shape
        first, last = _HEADER_ROW + 1, _HEADER_ROW + rows
        lines = {"type": "scatter", "subtype": "straight_with_markers"}
        chart = self._book.add_chart({"type": "line"} if scenario.x.input.has_levels else lines)
        for column in range(1, min(columns, _MOST_SERIES) + 1):
            colour = {"color": PALETTE[(column - 1) % len(PALETTE)]}
            series = {
                "name": [name, _HEADER_ROW, column],
                "categories": [name, first, 0, last, 0],
                "values": [name, first, column, last, column],
                "line": {**colour, "width": 2},
                "marker": {"type": "circle", "size": 5, "fill": colour, "border": colour},
            }
            chart.add_series(series)
        grid = {"visible": True, "line": {"color": "#E0E0E0"}}
        chart.set_title({"name": [name, 0, 0], "name_font": {"size": 12}})
        chart.set_x_axis({"name": [name, _HEADER_ROW, 0], "label_position": "low"})
        chart.set_y_axis({"major_gridlines": grid, "num_format": number_format})
        chart.set_legend({"none": scenario.by is None})
        chart.set_size({"width": 680, "height": 380})
        return chart
