"""The items of a rating round, from the organiser's file."""

from collections.abc import Sequence

from bot.limits import MAX_ROUND_ITEMS
from bot.problems import Cause, problem
from bot.reading import cells, headers
from bot.reading.formats import LocalFile, grids, is_text
from bot.reading.frame import distinct_names
from bot.reading.grid import Row
from bot.reading.headers import Hint

Fields = list[tuple[str, str]]
_LONGEST_ID = 40
_ID_WORDS = {"id", "uid", "uuid", "key", "ид"}
_TITLE_ROWS = 5


def listed_items(_: None, files: Sequence[LocalFile]) -> list[tuple[str, Fields]]:
    """Each item's id, if it has one, and every other cell of its row under its heading."""
    return [item for file in files for item in _items(_rows(file))]


def _items(rows: Sequence[Row]) -> list[tuple[str, Fields]]:
    start = next((at + 1 for at, row in enumerate(rows[:_TITLE_ROWS]) if _is_header(row)), 0)
    columns = [[cell.strip() for cell in column] for column in zip(*rows[start:], strict=True)]
    if not columns:
        raise problem(Cause.BAD_ROUND)
    headings = distinct_names(
        [name.strip() or "text" for name in rows[start - 1]] if start else ["text"] * len(columns)
    )
    first = columns[0]
    is_short = all(len(name) <= _LONGEST_ID and len(name.split()) <= 2 for name in first)
    is_id = bool(_ID_WORDS & set(headers.words(headings[0]))) or all(
        any(map(str.isdecimal, name)) for name in first
    )
    has_ids = bool(columns[1:]) and is_short and is_id and len(set(first) - {""}) == len(first)
    shown = [
        (heading, column) for heading, column in zip(headings, columns, strict=True) if any(column)
    ]
    shown = shown[1:] if has_ids else shown
    items = [
        (first[row] if has_ids else "", [(heading, column[row]) for heading, column in shown])
        for row in range(len(first))
    ]
    return [(name, fields) for name, fields in items if any(words for _, words in fields)]


def _rows(file: LocalFile) -> list[Row]:
    if is_text(file):
        from bot.reading.formats.delimited import decoded

        lines = [line for line in decoded(file.path.read_bytes()).splitlines() if line.strip()]
        # The commas and spaces in a plain list of sentences separate nothing.
        marks = [mark for mark in ",;\t" if lines and mark in lines[0]]
        is_table = marks and (_is_header(lines[0].split(marks[-1])) or all(
            cells.number(line.split(marks[-1])[0]) is not None for line in lines[1:]
        ))  # fmt: skip
        if lines and not is_table and lines[0][0] not in "{[":
            return [
                [line[1:-1].replace('""', '"') if line[0] == line[-1] == '"' else line]
                for line in lines
            ]
    grid = next((grid for grid in grids(file) if grid.height), None)
    if grid is None or grid.height > 2 * MAX_ROUND_ITEMS:
        raise problem(Cause.BAD_ROUND)
    return [row for row in grid.rows(range(grid.height)) if "".join(row).strip()]


def _is_header(row: Row) -> bool:
    """Judged by its words alone: unlike `margins`, this has no ratings below it to differ from."""
    names = [name for name in row if name.strip()]
    are_short = [len(headers.words(name)) <= 2 and headers.stem(name) is None for name in names]
    if names[1:] and are_short[0] and _ID_WORDS & set(headers.words(names[0])):
        return True  # A survey's other headings are whole questions.
    return all(are_short) and any(headers.hints(name) & Hint.ITEM for name in names)
