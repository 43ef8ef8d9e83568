"""XLSX, XLS and ODS."""

import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bot.limits import MAX_UNPACKED_BYTES
from bot.problems import Cause, problem
from bot.reading.grid import Grid, ListGrid, cell_text, require_size


def sheets(name: str, path: Path) -> list[Grid]:
    """The visible sheets that hold anything; a lone sheet takes its file's name."""
    try:
        if zipfile.is_zipfile(path):
            _require_spreadsheet(path)
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            found, cells = {}, 0
            for about in workbook.sheets_metadata:
                if (about.typ, about.visible) == (
                    SheetTypeEnum.WorkSheet,
                    SheetVisibleEnum.Visible,
                ):
                    sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                    cells += sheet.height * sheet.width
                    require_size(sheet.height, sheet.width)
                    require_size(cells - sheet.width, 1)
                    if rows := sheet.to_python(skip_empty_area=True):
                        found[about.name] = [tuple(map(cell_text, row)) for row in rows]
    except (CalamineError, zipfile.BadZipFile) as error:
        is_sparse = "cells" in str(error)  # Calamine has no error type for its own size limit.
        raise problem(Cause.TOO_MANY_CELLS if is_sparse else Cause.DAMAGED_FILE) from error
    return [ListGrid(name if len(found) == 1 else title, rows) for title, rows in found.items()]


def _require_spreadsheet(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise problem(Cause.TOO_MANY_CELLS)
        if not any(part.startswith(("xl/", "content.xml")) for part in archive.namelist()):
            raise problem(Cause.UNKNOWN_FORMAT)
