"""Keep a card's corrections on the same labels, raters and variables when other cells are read.

Corrections are stored as positions, such as `merge=#3>#1`. After a step that may move those, the
option `basis=` holds the reading in which they count.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.options import EXTENT, POSITIONAL, ROLES, parse_options, parts_of
from bot.pipeline.inputs import Parsed, read
from bot.pipeline.job import Job
from bot.problems import Problem
from bot.reading import cells
from bot.reading.dataset import Draft
from bot.reading.spec import Spec, Use

Moves = Mapping[int, int]  # the new place of each that is still there
_POSITION = re.compile(r"(?<![^>\s])#([0-9]{1,6})(?![^>:\s])")


def renumbered(job: Job, files: Parsed) -> Mapping[str, str]:
    """The job's options, counted in the reading that they now give."""
    words = job.options
    if "basis" not in words:
        return words
    if words["basis"] == words.get("reading") and words.keys().isdisjoint((*ROLES, "rows")):
        return {name: value for name, value in words.items() if name != "basis"}
    unplaced = {name: v for name, v in words.items() if name not in POSITIONAL or "#" not in v}
    stated = {name: value for name, value in unplaced.items() if name not in (*ROLES, *EXTENT)}
    before = _draft(job, files, stated | {"reading": words["basis"]})
    after = _draft(job, files, unplaced)
    if not (before and before.melt and after and after.melt):
        return words  # The reading is half made, so the basis waits.
    raters = _moves(before.melt.raters, after.melt.raters)
    labels = _moves(before.labels, after.labels)
    variables = _moves(before.melt.variables, after.melt.variables)
    placed = {
        name: _moved(name, value, variables if name == "level" else labels)
        for name, value in words.items()
        if name not in unplaced and name != "without"
    }
    spec = after.spec
    has_other_rows = spec.roles == before.spec.roles and spec.sources != before.spec.sources
    if has_other_rows and "reading" in words:
        spec = _following(spec, raters, variables)
        placed["reading"] = spec.encoded()
    elif spec.roles != before.spec.roles and words.keys().isdisjoint(("raters", "without")):
        off = [raters[at] for at in before.spec.raters_off if at in raters]
        placed["without"] = cells.references([at for at in off if at not in spec.raters_off])
    kept = {name: value for name, value in words.items() if name in unplaced or name == "without"}
    return (
        kept | {name: value for name, value in placed.items() if value} | {"basis": spec.encoded()}
    )


def _draft(job: Job, files: Parsed, words: Mapping[str, str]) -> Draft | None:
    with suppress(Problem):
        return read(replace(job, options=words), files, parse_options(words)).draft
    return None


def _moves(before: Sequence[str], after: Sequence[str]) -> Moves:
    place = {cells.normal_form(name): at for at, name in enumerate(after)}
    place |= {name: at for at, name in enumerate(after)}  # Where case matters, aa is not AA.
    found = (place.get(name, place.get(cells.normal_form(name))) for name in before)
    return {old: new for old, new in enumerate(found) if new is not None}


def _moved(option: str, value: str, moves: Moves) -> str:
    """The option's value, without the parts that point at something gone."""
    parts = []
    for part in parts_of(option, value):
        with suppress(KeyError):
            parts.append(_POSITION.sub(lambda at: f"#{moves[int(at[1]) - 1] + 1}", part) + ";")
    return "".join(parts)


def _following(spec: Spec, raters: Moves, variables: Moves) -> Spec:
    """The spec with its standings moved. What headers name stays where it is."""

    def moved(places: Sequence[int], moves: Moves) -> tuple[int, ...]:
        return tuple(moves[at] for at in places if at in moves)

    if spec.having(Use.RATER):
        spec = replace(
            spec,
            reference=None if spec.reference is None else raters.get(spec.reference),
            consensus=moved(spec.consensus, raters),
            raters_off=moved(spec.raters_off, raters),
        )
    if spec.having(Use.VARIABLE, Use.APPLIED):
        levels = tuple((variables[at], level) for at, level in spec.levels if at in variables)
        spec = replace(spec, variables_off=moved(spec.variables_off, variables), levels=levels)
    return spec
