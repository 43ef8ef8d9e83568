"""One-tap buttons for what a card's data leave open, or make possible."""

from dataclasses import replace

import kappa
from bot.analysis import Findings
from bot.i18n import Voice, clip
from bot.presentation.keyboard import NEXT_ROUND, RESOLVE, Keyboard
from bot.reading.dataset import Draft, Remark
from bot.reading.groupings import group_columns
from bot.reading.standings import with_reference
from bot.reply import Button, action
from kappa.study import Study

_MOST_GROUPINGS = 2


def settling(findings: Findings, t: Voice, keyboard: Keyboard) -> list[list[Button]]:
    if not any(report.is_unsettled for report in findings.reports):
        return []
    return [
        [
            keyboard.step(t("Ordered scores"), {"numbers": "scores"}),
            keyboard.step(t("Just categories"), {"numbers": "codes"}),
        ]
    ]


def next_steps(
    findings: Findings, round_id: str | None, t: Voice, keyboard: Keyboard
) -> list[Button]:
    data, first = findings.reading.data, findings.reports[0]
    has_items = (
        data.frequency is None if isinstance(data, Study) else isinstance(data.data, kappa.Counts)
    )
    is_agreed = len(findings.reports) == 1 and first.result.observed == 1
    can_resolve = (
        has_items and first.result.shape.is_coded and not (first.sample.has_reference or is_agreed)
    )
    buttons = [Button(t("Resolve"), action(RESOLVE, keyboard.recipe_id))] if can_resolve else []
    return buttons + ([Button(t("Next round"), action(NEXT_ROUND, round_id))] if round_id else [])


def further(
    findings: Findings, draft: Draft | None, t: Voice, keyboard: Keyboard
) -> list[list[Button]]:
    buttons = []
    for note in findings.reading.notes:
        if note.remark is Remark.SCALE_GAPS:
            steps = range(note.values["low"], note.values["high"] + 1)
            label = t("Use the full scale, {low} to {high}", **note.values)
            buttons.append(keyboard.step(label, {"order": ",".join(map(str, steps))}))
        elif note.remark is Remark.TOTALS and note.values["is_guess"]:
            buttons.append(keyboard.step(t("Those are not totals"), {"totals": "no"}))
    if draft and draft.melt:
        spec, names = draft.spec, draft.melt.raters
        specs = {
            t("By {name}", name=clip(column.name, 24)): replace(spec, group=column.index)
            for column in group_columns(draft.frame, spec)[:_MOST_GROUPINGS]
        }
        for rater in spec.consensus[:1] if spec.reference is None else ():
            specs[t("Each against “{name}”", name=clip(names[rater], 24))] = with_reference(
                spec, rater
            )
        buttons += [
            keyboard.step(label, {"reading": each.encoded()}) for label, each in specs.items()
        ]
    return [[button] for button in buttons]
