"""The workbook, and its first sheet: the inputs, the prediction, and every step between."""

from __future__ import annotations

import re
from collections.abc import Iterable
from io import BytesIO
from textwrap import shorten

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from rlike.plugin.api import listed
from rlike_homework.calculator import sheets
from rlike_homework.calculator.expressions import Cell, Constant
from rlike_homework.calculator.recipe import Entry, Recipe, Row, Table
from rlike_homework.calculator.sensitivity import SensitivitySheets, content_of
from rlike_homework.calculator.sheets import Sheet
from rlike_homework.scenario import Scenario

_PREDICTION_ROW, _INPUTS_ROW = 4, 6
_LONGEST_NAME = 240
_LONGEST_LINE = 120


def write_workbook(recipe: Recipe, scenario: Scenario) -> bytes:
    file = BytesIO()
    book = Workbook(file, {"in_memory": True})
    calculator = _Calculator(book, recipe, scenario)
    sensitivity = SensitivitySheets(book, recipe, scenario)
    calculator.write()
    sensitivity.write(calculator.addresses)
    book.close()
    return file.getvalue()


def _input_names(predictors: Iterable[str]) -> list[str]:
    """`in_age`. Excel's names take no spaces or signs, and do not tell `Age` from `age`."""
    taken: dict[str, str] = {}
    for predictor in predictors:
        name = "in_" + re.sub(r"[^\w.]", "_", predictor)[:_LONGEST_NAME]
        while name.casefold() in taken:
            name += "_"
        taken[name.casefold()] = name
    return list(taken.values())


class _Calculator:
    def __init__(self, book: Workbook, recipe: Recipe, scenario: Scenario) -> None:
        self.addresses: dict[Cell, str] = {}
        """Where other sheets find each cell."""
        self._nearby: dict[Cell, str] = {}
        self._placed: list[tuple[int, int, Cell, sheets.Style]] = []
        self._book = book
        self._recipe = recipe
        self._sheet = Sheet(book, "Calculator")
        self._levels: Sheet | None = None
        start = {name: source.typical for name, source in recipe.subject.inputs.items()}
        for axis in (*scenario.held, scenario.x, scenario.by):
            if axis and axis.name in scenario.chosen:
                start[axis.name] = axis.values[:1]
        self._results = recipe.results(start)

    def write(self) -> None:
        recipe, sheet = self._recipe, self._sheet
        sheet.put(0, 0, recipe.title, sheets.TITLE)
        sheet.put(1, 0, shorten(recipe.description, _LONGEST_LINE), sheets.REMARK)
        sheet.put(2, 0, "Type in the yellow cells. All that follows is a formula.", sheets.REMARK)
        sheet.put(_INPUTS_ROW, 0, "Inputs", sheets.HEADING)
        sheet.put_header(_INPUTS_ROW + 1, ("Predictor", "Value", "As used", "In training"))
        row = _INPUTS_ROW + 2
        for entry, name in zip(recipe.entries, _input_names(recipe.inputs), strict=True):
            self._write_input(row, entry, name)
            row += 1
        for table in recipe.tables:
            row = self._write_table(row + 1, table)
        sheet.put(_PREDICTION_ROW, 0, recipe.prediction.label, sheets.HEADING)
        self._place(_PREDICTION_ROW, 1, recipe.prediction, sheets.RESULT)
        for placed in self._placed:  # only now, since a formula may refer to a cell below it
            self._write_cell(*placed)
        self._book.define_name("prediction", "=" + sheet.address(_PREDICTION_ROW, 1))
        self._set_widths()
        sheet.worksheet.hide_gridlines(2)
        sheet.worksheet.freeze_panes(_PREDICTION_ROW + 1, 0)

    def _set_widths(self) -> None:
        recipe, sheet = self._recipe, self._sheet
        labels = [str(row[0]) for table in recipe.tables for row in table.rows]
        widest = max(map(len, [*labels, *recipe.inputs, recipe.prediction.label + " " * 6]))
        sheet.worksheet.set_column(0, 0, min(max(widest + 2, 24), 70))
        sheet.worksheet.set_column(1, 3, 21)
        sheet.worksheet.set_column(4, 4, 26)

    def _write_input(self, row: int, entry: Entry, name: str) -> None:
        sheet, source = self._sheet, entry.input
        start = content_of(source, self._results[entry.cell][0])
        sheet.put(row, 0, source.name)
        sheet.put(row, 1, start, sheets.EDITABLE)
        self._book.define_name(name, "=" + sheet.address(row, 1))
        self.addresses[entry.cell] = self._nearby[entry.cell] = name
        if source.has_levels:
            self._offer_levels(row, entry)
            known = listed(source.labels(source.distinct), 3)
            known = known if len(known) < 22 else f"{len(source.distinct)} levels"
        else:
            low, high = source.distinct[[0, -1]].tolist()
            known, warning = f"{low:.6g} to {high:.6g}", "outside the training data"
            test = f'IF(OR({name}<{low!r},{name}>{high!r}),"{warning}"," ")'
            result = " " if low <= start <= high else warning
            sheet.put_formula(row, 4, test, result, sheets.WARNING)
        self._place(row, 2, entry.used, sheets.NUMBER if source.scale else sheets.RIGHT)
        sheet.put(row, 3, known, {**sheets.REMARK, **sheets.RIGHT})

    def _offer_levels(self, row: int, entry: Entry) -> None:
        """List them on a sheet of their own, for a drop-down menu and the check of the input."""
        self._levels = sheet = self._levels or Sheet(self._book, "Levels")
        with_levels = [other for other in self._recipe.entries if other.input.has_levels]
        column, source = with_levels.index(entry), entry.input
        sheet.put(0, column, source.name, sheets.HEADER)
        sheet.worksheet.set_column(column, column, 20)
        for position, level in enumerate(source.distinct, start=1):
            sheet.put(position, column, content_of(source, level))
        last = xl_rowcol_to_cell(len(source.distinct), column, True, True)
        area = f"{sheet.address(1, column)}:{last}"
        self.addresses[entry.levels] = self._nearby[entry.levels] = area
        menu = {"validate": "list", "source": f"={area}"}
        self._sheet.worksheet.data_validation(row, 1, row, 1, menu)

    def _write_table(self, top: int, table: Table) -> int:
        """Give the first row below it."""
        self._sheet.put(top, 0, table.title, sheets.HEADING)
        self._sheet.put_header(top + 1, table.header)
        for row, items in enumerate(table.rows, start=top + 2):
            self._write_row(row, items)
        return top + 2 + len(table.rows)

    def _write_row(self, row: int, items: Row) -> None:
        style = sheets.STEP if None in items else sheets.PLAIN
        for column, item in enumerate(items):
            if isinstance(item, Cell):
                self._place(row, column, item, {**sheets.NUMBER, **style})
            else:
                self._sheet.put(row, column, item or "", style)

    def _place(self, row: int, column: int, cell: Cell, style: sheets.Style) -> None:
        self._nearby[cell] = xl_rowcol_to_cell(row, column)
        self.addresses[cell] = self._sheet.address(row, column)
        self._placed.append((row, column, cell, style))

    def _write_cell(self, row: int, column: int, cell: Cell, style: sheets.Style) -> None:
        assert cell.content is not None
        result = cell.value(self._results)[0]
        if not cell.is_text and not 1e-5 <= abs(result or 1) < 1e10:
            style = {**style, "num_format": "General"}
        if isinstance(cell.content, Constant):
            self._sheet.put(row, column, cell.content.content, style)
        else:
            self._sheet.put_formula(row, column, cell.content.formula(self._nearby), result, style)
