"""XLSX workbooks: a table on each visible sheet."""

import io
import warnings
from collections.abc import Iterator

from annotation.errors import InputError
from annotation.formats.records import Hints
from annotation.formats.spreadsheet import EXCEL_ROWS
from annotation.formats.tables.table import Row, Table, check_size, filled, from_rows
from annotation.formats.upload import Upload


def read_workbook(upload: Upload, hints: Hints) -> list[Table]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which we do not read
            sheets = [(title, rows) for title, rows in _sheets(upload) if rows]
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file
        raise InputError(f"{upload.filename} is a damaged workbook: {error}.") from error
    tables = []
    for title, rows in sheets:
        filename = f"{upload.filename}, sheet {title}" if sheets[1:] else upload.filename
        tables.append(from_rows(filename, "XLSX", rows, hints))
        tables[-1].name = title if sheets[1:] else ""
    return tables


def _sheets(upload: Upload) -> Iterator[tuple[str, list[Row]]]:
    import openpyxl  # slow to import

    workbook = openpyxl.load_workbook(io.BytesIO(upload.data), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # what a file states is often wrong
        rows: list[Row] = []
        widest = 0
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > EXCEL_ROWS:
                raise InputError(f"{upload.filename} has more rows than Excel allows.")
            if values:
                widest = max(widest, len(values))
                check_size(upload.filename, len(rows), widest)
                rows.append((number, list(map(_cell, values))))
        yield sheet.title, [(n, cells + [""] * (widest - len(cells))) for n, cells in filled(rows)]


def _cell(value: object) -> str:
    if isinstance(value, str) and "_x00" in value:
        from openpyxl.utils.escape import unescape

        return str(unescape(value)).replace("\r\n", "\n")
    return "" if value is None else str(value)
