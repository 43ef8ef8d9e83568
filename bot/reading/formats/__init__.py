"""Files → grids. A file's first bytes decide its format, since names often lie."""

from pathlib import PurePath

from bot.problems import Cause, Problem, problem
from bot.reading.formats.archive import LocalFile, is_workbook, unpacked
from bot.reading.grid import CodedGrid, Grid

__all__ = ["LocalFile", "grids", "is_text"]
_ZIP = b"PK\x03\x04"
_PARQUET = (b"PAR1\x15",)
_WORKBOOKS = (_ZIP, b"\xd0\xcf\x11\xe0")
_SPSS = (b"$FL2", b"$FL3")
_STATA = (
    b"<stata_dta>",
    *(bytes([release, order, 1]) for release in range(110, 116) for order in (1, 2)),
)
_NOT_TABLES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"\x1f\x8b", b"Rar!", b"{\\rtf")
_SIGNATURE_BYTES = 16


def grids(file: LocalFile) -> list[Grid]:
    """The file's grids; for a ZIP, those of the files in it."""
    found: list[Grid] = []
    members = unpacked(file) if _start(file).startswith(_ZIP) else None
    for member in [file] if members is None else members:
        try:
            found += _grids(member)
        except Problem as error:
            if members is None or error.cause not in (Cause.UNKNOWN_FORMAT, Cause.EMPTY_FILE):
                raise
            found.append(CodedGrid.of(member.name, []))  # The ledger names it.
    return found


def _grids(file: LocalFile) -> list[Grid]:
    """Each reader imports its own library, so a file pays only for its format."""
    name = PurePath(file.name).stem
    start = _start(file)
    if start.startswith(_NOT_TABLES) or (start.startswith(_ZIP) and not is_workbook(file)):
        raise problem(Cause.UNKNOWN_FORMAT)
    if start.startswith(_WORKBOOKS):
        from bot.reading.formats.workbook import sheets

        return sheets(name, file.path)
    if start.startswith(_SPSS + _STATA):
        from bot.reading.formats.labelled import cases

        return [cases(name, file.path, is_spss=start.startswith(_SPSS))]
    if start.startswith(_PARQUET):
        from bot.reading.formats.columnar import parquet

        return [parquet(name, file.path)]
    from bot.reading.formats.delimited import decoded, delimited
    from bot.reading.formats.records import looks_like_json, records

    text = decoded(file.path.read_bytes())
    return [records(name, text) if looks_like_json(text) else delimited(name, text)]


def is_text(file: LocalFile) -> bool:
    return not _start(file).startswith(_NOT_TABLES + _WORKBOOKS + _PARQUET + _SPSS + _STATA)


def _start(file: LocalFile) -> bytes:
    with file.path.open("rb") as stream:
        return stream.read(_SIGNATURE_BYTES)
