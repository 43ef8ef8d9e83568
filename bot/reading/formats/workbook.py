"""XLSX, XLS and ODS."""

from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bot.problems import Cause, problem
from bot.reading.grid import About, CodedGrid, Grid, cell_text, require_size


def sheets(name: str, path: Path) -> list[Grid]:
    """The visible sheets that hold anything; a lone sheet takes its file's name."""
    try:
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
                        content = [tuple(map(cell_text, row)) for row in rows]
                        found[about.name] = content, (sheet.start or (0, 0))[0]
    except CalamineError as error:
        is_sparse = "cells" in str(error)  # Calamine has no error type for its own size limit.
        raise problem(Cause.TOO_MANY_CELLS if is_sparse else Cause.DAMAGED_FILE) from error
    are_several = len(found) > 1
    return [
        CodedGrid.of(
            title if are_several else name, rows, About(is_sheet=are_several, rows_above=above)
        )
        for title, (rows, above) in found.items()
    ]
