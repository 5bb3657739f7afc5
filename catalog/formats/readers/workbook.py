"""Reads Excel and OpenDocument workbooks, treating each visible sheet with a header as a table."""

from collections.abc import Iterator
from itertools import chain, islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from catalog.errors import UnreadableError
from catalog.formats.column_names import column_mapping_of
from catalog.formats.crosswalk import Entry
from catalog.formats.input_file import InputFile
from catalog.formats.readers.delimited import read_rows
from catalog.formats.table_header import ROWS_SEARCHED, find_header
from catalog.model import cleaning
from catalog.model.reports import Notice


def read(file: InputFile) -> Iterator[Entry]:
    try:
        file.seekable.seek(0)
        yield from _sheets(CalamineWorkbook.from_filelike(file.seekable), file)
    except CalamineError as error:
        raise UnreadableError(f"it is not a workbook that can be opened ({error})") from error


def _sheets(workbook: CalamineWorkbook, file: InputFile) -> Iterator[Entry]:
    errors, has_table = [], False
    for metadata in workbook.sheets_metadata:
        place = f"sheet {metadata.name!r}"
        if metadata.visible != SheetVisibleEnum.Visible:
            yield Notice(place, "left out, since it is hidden")
            continue
        rows = _rows(workbook.get_sheet_by_name(metadata.name, load_merged_cells=False))
        top = list(islice(rows, ROWS_SEARCHED))
        header = find_header(top, file.mapper)
        if header.known_columns:
            has_table = True
            below = enumerate(chain(top[header.row + 1 :], rows), header.row + 2)
            yield from read_rows(top[header.row], below, f"{place}, row", file.mapper)
        elif top:
            errors.append(column_mapping_of(header.names).no_content_message)
            yield Notice(place, f"left out, since {errors[-1]}")
    if errors and not has_table:
        raise UnreadableError(errors[0])


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    for row in sheet.iter_rows() if sheet.height else ():
        yield [cell if isinstance(cell, str) else cleaning.prose(cell) for cell in row]
