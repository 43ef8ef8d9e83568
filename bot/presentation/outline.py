"""A reading in the user's own column names, a line for each part of it."""

from collections.abc import Sequence

import kappa
from bot.i18n import Voice, clip
from bot.presentation import tables
from bot.reading.dataset import Attempt, Draft
from bot.reading.spec import Use
from bot.reply import Block
from kappa.samples import Sample
from kappa.study import NUMERIC_LEVELS, RatingScale, Study

_MOST_DESCRIBED = 4  # Beyond this, variables are listed without their labels.
_MOST_LABELS = 4


def outline(attempt: Attempt, t: Voice) -> dict[str, str]:
    """By topic, so that two readings can be told apart by the lines that differ."""
    draft, data = attempt.draft, attempt.reading.data if attempt.reading else None
    assert draft is not None
    lines = {"sheets": _sheets(draft, t)}
    if draft.spec.table is not None:
        lines["rated"] = _table(data, t)
    elif votes := _names(draft, Use.VOTES):
        lines["rated"] = t("Votes for: {names}", names=votes)
    elif draft.melt:
        study = data if isinstance(data, Study) else None
        lines |= {"items": _items(draft, study, t), **_raters(draft, t)}
        lines |= {"rated": _rated(draft, study, t), "occasions": _occasions(draft, t)}
        lines |= {
            "counts": t("Counts: {names}", names=_names(draft, Use.COUNT))
            if _names(draft, Use.COUNT)
            else ""
        }
    everything = draft.frame.everything
    if draft.spec.group is not None:
        lines["groups"] = t(
            "Groups: {name}", name=column_name(draft, everything[draft.spec.group].index, t)
        )
    if draft.spec.cluster is not None:
        lines["clusters"] = t("Clusters: {name}", name=column_name(draft, draft.spec.cluster, t))
    return {topic: line for topic, line in lines.items() if line}


def rows_line(draft: Draft, t: Voice) -> str:
    part = draft.frame.parts[0]
    above = part.grid.about.rows_above
    return t(
        "Rows {first} to {last}",
        first=str(part.source.start + above + 1),
        last=str(part.source.stop + above),
    )


def table_preview(attempt: Attempt, t: Voice) -> list[Block]:
    data = attempt.reading.data if attempt.reading else None
    if not (isinstance(data, Sample) and isinstance(data.data, kappa.Table)):
        return []
    names = data.scale.names or [str(at + 1) for at in range(len(data.scale.categories))]
    return tables.counts_table(names, data.data.counts.tolist(), t)


def column_name(draft: Draft, column: int, t: Voice) -> str:
    frame = draft.frame
    if column == frame.sheet.index:
        return t("sheet name") if frame.parts[0].grid.about.is_sheet else t("file name")
    if column == frame.row.index:
        return t("row number")
    own = frame.columns[column]
    return clip(own.name) if own.is_named else t("column {name}", name=own.name)


def _names(draft: Draft, *uses: Use) -> list[str]:
    return [name for at in draft.spec.having(*uses) if (name := draft.frame.everything[at].name)]


def _source(draft: Draft, t: Voice, *uses: Use) -> str:
    return " + ".join(column_name(draft, at, t) for at in draft.spec.having(*uses))


def _sheets(draft: Draft, t: Voice) -> str:
    frame = draft.frame
    if len(frame.grids) == 1:
        return ""
    if frame.parts[0].grid.about.is_sheet:
        return t("Sheets: {names}", names=frame.sheet_names)
    return t("Files: {names}", names=frame.sheet_names)


def _table(data: Study | Sample | None, t: Voice) -> str:
    if not (isinstance(data, Sample) and isinstance(data.data, kappa.Table)):
        return t("A table of counts")
    k = len(data.scale.categories)
    return f"{t('A table of counts')}, {k}×{k}, N = {t.number(data.data.n)}"


def _items(draft: Draft, study: Study | None, t: Voice) -> str:
    assert draft.melt is not None
    sources = [_source(draft, t, Use.ITEM), t("column") if len(draft.melt.item_names) > 1 else ""]
    count = study.rated_items() if study else draft.melt.items
    return t("Items: {count}, by {source}", count=count, source=" + ".join(filter(None, sources)))


def _raters(draft: Draft, t: Voice) -> dict[str, str]:
    assert draft.melt is not None
    spec, names = draft.spec, draft.melt.raters
    apart = {*spec.raters_off, *spec.consensus, spec.reference}
    raters = [name for at, name in enumerate(names) if name and at not in apart]
    line = t("Raters: {names}", names=raters) if raters else t("Raters: not named")
    if source := _source(draft, t, Use.RATER):
        line = t("Raters: {names}, from {source}", names=raters, source=source)
    lines = {"raters": line}
    if reference := [name for at, name in enumerate(names) if at == spec.reference]:
        lines["reference"] = t("Key: {name}", name=clip(reference[0]))
    if consensus := [name for at, name in enumerate(names) if at in spec.consensus]:
        lines["consensus"] = t("Consensus, not a rater: {names}", names=consensus)
    return lines


def _rated(draft: Draft, study: Study | None, t: Voice) -> str:
    assert draft.melt is not None
    melt = draft.melt
    names: Sequence[str] = [
        melt.variables[at] for at in melt.entries if at not in draft.spec.variables_off
    ]
    is_headed = len(melt.entries) == 1 and len(draft.spec.having(Use.RATING)) > 1
    if study and len(study.variables) == 1:
        labels = _labels(study.variables[0].scale, t)
        if is_headed or len(names) > 1:
            return t("Ratings: {labels}", labels=labels)
        what = f"{clip(names[0])} ({labels})"
        return t("Rated: {what}", what=what)
    if study and len(study.variables) <= _MOST_DESCRIBED:
        each = (f"{clip(v.name or '', 24)} ({_labels(v.scale, t)})" for v in study.variables)
        return t("Rated: {what}", what=", ".join(each))
    names = [variable.name or "" for variable in study.variables] if study else names
    return "" if is_headed else t("Rated ({count}): {names}", count=len(names), names=names)


def _labels(scale: RatingScale, t: Voice) -> str:
    names = [clip(name, 16) for name in scale.names]
    if scale.level in NUMERIC_LEVELS or (scale.is_ordered and len(names) > 2):
        return t("{low} to {high}", low=names[0], high=names[-1])
    return ", ".join([*names[:_MOST_LABELS], "…"] if names[_MOST_LABELS:] else names)


def _occasions(draft: Draft, t: Voice) -> str:
    assert draft.melt is not None
    names = list(filter(None, draft.melt.occasions))
    if len(names) < 2:
        return ""
    if source := _source(draft, t, Use.OCCASION):
        return t("Occasions: {names}, from {source}", names=names, source=source)
    return t("Occasions: {names}", names=names)
