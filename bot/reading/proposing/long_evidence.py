"""What speaks for reading a file as long, or several files as one rater each."""

from collections.abc import Sequence

from bot.reading import cells, headers
from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.proposing import evidence
from bot.reading.proposing.keys import ItemKey
from bot.reading.proposing.long_columns import GOOD_MATCH, is_question
from bot.reading.proposing.proposal import Points, points
from bot.reading.shares import most_of

_MOST_LIKELY_RATERS = 5
_FEWEST_ROWS = 12  # In fewer, two columns make a key by chance.
_NEARLY_UNIQUE = 0.95
_FEWEST_NUMBERED = 4  # So many columns called 1, 2, 3… are rather raters or items.


def naming_points(column: Column) -> float:
    """How plainly the column names raters, by its header or its values."""
    if most_of("," in name and " " not in name for name in column.examples):
        return -Points.HINT  # It lists several.
    if column.is_named and headers.is_about_people(column.name):
        return Points.NAMED
    if all(headers.hints(name) & Hint.RATER for name in column.examples):
        return Points.NAMED
    if column.hints & Hint.SOURCE:
        return Points.HINT
    hints = headers.hints(" ".join(word for word in headers.words(column.name) if word != "id"))
    is_other = hints & (Hint.ITEM | Hint.LABEL | Hint.OCCASION | Hint.BOOKKEEPING | Hint.RATER)
    return -Points.HINT if is_other or headers.words(column.name) == ["id"] else 0


def _is_matched(frame: Frame, key: ItemKey) -> bool:
    if key.columns == (frame.row,):
        return len(set(frame.heights)) == 1 or frame.keeps_its_blank_rows
    return key.pairing >= GOOD_MATCH and (key.uniqueness == 1 or key.columns[0].is_prose)


def _are_sheets_called_raters(frame: Frame) -> bool:
    return all(headers.hints(name) & (Hint.RATER | Hint.FINAL) for name in frame.sheet_names)


def is_sure_join(frame: Frame, key: ItemKey, rated: Sequence[Column]) -> bool:
    # Columns in one set of codes could be the raters themselves, and the files their rounds.
    is_matched, are_called = _is_matched(frame, key), _are_sheets_called_raters(frame)
    is_one_family = 1 < len(rated) <= _MOST_LIKELY_RATERS and len(evidence.families(rated)) == 1
    is_renamed = any(
        len({cells.normal_form(p.names[c.index]) for p in frame.parts}) > 1 for c in rated
    )
    return (
        is_matched
        and len({part.grid.name for part in frame.parts})
        == len(frame.parts)  # or two are one rater's
        and (are_called or not is_one_family)
        and not (is_renamed and len(rated) > 1)
        and (frame.has_header or len(rated) == 1)
    )


def score(
    frame: Frame, given: Given, rater: Column | None, key: ItemKey, rated: Sequence[Column]
) -> float:
    if rater is given.rater is not None:
        return Points.GIVEN
    has_label = any(column.hints & Hint.LABEL for column in rated)
    if rater is None:
        are_labels = has_label or all(map(is_question, rated))
        return Points.POSSIBLE + points((are_labels, Points.HINT), (key.is_balanced, Points.HINT))
    is_exact = key.uniqueness == 1 and key.pairing > GOOD_MATCH and len(key.codes) >= _FEWEST_ROWS
    is_loose = rater is frame.sheet and not _is_matched(frame, key)
    if rater is not frame.sheet and naming_points(rater) < Points.NAMED and not is_exact:
        is_credible = key.uniqueness > _NEARLY_UNIQUE and len(key.columns) == 1
        return Points.CREDIBLE if is_credible else 0.0
    naming = _sheet_points(frame, is_loose) if rater is frame.sheet else naming_points(rater)
    headed_by_raters = evidence.largest_series([c for c in frame.columns if c.names_a_rater])
    doubt = _doubt_of_unnamed(frame, rater, key, rated) if naming < Points.NAMED else 0.0
    return (
        Points.POSSIBLE
        + naming
        - doubt
        + points(
            (is_exact, Points.ALIKE),
            (
                any(column.hints & (Hint.ITEM | Hint.IDENTIFIER) for column in key.columns),
                Points.HINT,
            ),
            (has_label, Points.HINT),
            (headed_by_raters, -(Points.NAMED + Points.ALIKE)),
            (is_loose, -Points.ALIKE),
        )
    )


def _sheet_points(frame: Frame, is_loose: bool) -> float:
    """The points for a rater in each sheet: more for files than for a workbook's sheets."""
    is_workbook = frame.parts[0].grid.about.is_sheet
    return (
        Points.NAMED
        + Points.ALIKE
        + points(
            (is_workbook and not _are_sheets_called_raters(frame), -Points.ALIKE),
            (is_workbook and is_loose, -Points.ALIKE),
        )
    )


def _doubt_of_unnamed(frame: Frame, rater: Column, key: ItemKey, rated: Sequence[Column]) -> float:
    """What speaks against a rater column that nothing calls one."""
    names = [c for c in (rater, *key.columns) if c in frame.columns and not c.is_numeric]
    are_called_as_labels = any(evidence.in_same_codes(names, [c]) for c in rated[:1])
    are_numbered = len(rated) >= _FEWEST_NUMBERED and all(c.name.isdecimal() for c in rated)
    return Points.HINT * (len(key.columns) - 1) + points(
        (are_called_as_labels, Points.POSSIBLE),
        (rater is not frame.sheet and rater.distinct > key.items, 2 * Points.HINT),
        (are_numbered, Points.ALIKE),
        (rater.is_numeric, Points.HINT / 2),
    )
