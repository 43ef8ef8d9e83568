"""Which replies each view of some findings makes. To add a view, add its function to `VIEWS`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from bot.analysis import Design, Findings, Report
from bot.i18n import Voice, clip
from bot.presentation import card, notes, offers, overview, paragraph, terms
from bot.presentation.code import code
from bot.presentation.details import details, is_abridged
from bot.presentation.disagreements import disagreements
from bot.presentation.export import export
from bot.presentation.keys import Keys
from bot.presentation.steps import steps
from bot.reading.dataset import Draft
from bot.reply import Block, Button, Reply, in_rows, text
from kappa.registry import COEFFICIENTS
from kappa.study import Study

_PAGE = 24
_LONGEST_COPY = 256
_MOST_COMPARISONS = 15


@dataclass(frozen=True)
class Scene:
    findings: Findings
    reports: Sequence[Report]  # all of the findings', or the one that `keys.part` names
    t: Voice
    keys: Keys
    draft: Draft | None = None
    page: int = 0
    round_id: str | None = None
    since_before: Sequence[Block] = ()

    @property
    def only(self) -> Report | None:
        return self.reports[0] if len(self.reports) == 1 else None

    def workbook(self, is_needed: bool = True) -> list[Reply]:
        if not is_needed:
            return []
        about = text(self.t("Every figure and table, unrounded."))
        return [Reply([about], attachment=export(self.findings, self.reports, self.t))]


def _card(scene: Scene) -> list[Reply]:
    findings, t, keys = scene.findings, scene.t, scene.keys
    reading, is_part = findings.reading, keys.part is not None
    warning = notes.warnings(reading, t)
    if scene.only:
        blocks = card.card(
            scene.only, t, warning, [] if is_part else overview.sentences(findings, t, 3)
        )
    else:
        blocks = overview.overview(findings, t, warning)
    first = [
        keys.view(t("Details"), "details"),
        keys.view(t("Report"), "report"),
        keys.view(t("Chart"), "chart"),
    ]
    second = [keys.view(t("Steps"), "steps"), keys.view(t("Export"), "export")]
    if scene.reports[0].design is not Design.REPORTED:
        second.insert(1, keys.view(t("Disagreements"), "disagreements"))
    if is_part:
        return [Reply(blocks, [first, second, [keys.view_of(t("‹ All results"), "card", None)]])]
    buttons = [
        *offers.settling(findings, t, keys),
        first,
        second,
        offers.next_steps(findings, scene.round_id, t, keys),
        *offers.further(findings, scene.draft, t, keys),
    ]
    if isinstance(reading.data, Study) or scene.draft:
        buttons.append([keys.view(t("Change the reading"), "fix")])
    is_cut = len(scene.reports) > overview.MOST_LISTED
    return [
        Reply([*blocks, *scene.since_before, notes.footer(reading, t)], buttons),
        *scene.workbook(is_cut),
    ]


def _details(scene: Scene) -> list[Reply]:
    report, t, keys = scene.only, scene.t, scene.keys
    if report is None:
        chooser = _which_part("details", scene)
        said = text(*overview.sentences(scene.findings, t, _MOST_COMPARISONS, is_cut=True))
        return [Reply([said, *chooser.blocks], chooser.buttons)]
    changes = [
        keys.view(t("Another coefficient"), "lead"),
        keys.view(t("Change the reading"), "fix"),
    ]
    buttons = [keys.back(t)] if report.design is Design.REPORTED else [changes, keys.back(t)]
    return [Reply(details(report, t), buttons), *scene.workbook(is_abridged(report))]


def _lead(scene: Scene) -> list[Reply]:
    t, keys, report = scene.t, scene.keys, scene.reports[0]
    buttons = [
        keys.step(t(COEFFICIENTS[key].name), {"coefficient": key}) for key in report.result.keys
    ]
    return [
        Reply(
            [text(t("Which coefficient should lead?"))],
            [*in_rows(buttons, 2), keys.back(t, "details")],
        )
    ]


def _steps(scene: Scene) -> list[Reply]:
    if scene.only is None:
        return [_which_part("steps", scene)]
    return [Reply(steps(scene.only, scene.t), [scene.keys.back(scene.t)])]


def _code(scene: Scene) -> list[Reply]:
    if scene.only is None:
        return [_which_part("code", scene)]
    blocks, data = code(scene.only, scene.t)
    return [
        Reply(blocks, [scene.keys.back(scene.t, "report")]),
        *([Reply(attachment=data)] if data else []),
    ]


def _report(scene: Scene) -> list[Reply]:
    t, keys = scene.t, scene.keys
    buttons = [keys.view(t("R and Python"), "code")]
    if scene.only:
        buttons.insert(
            0, Button(t("Copy the line"), copy=paragraph.one_line(scene.only, t)[:_LONGEST_COPY])
        )
    blocks = paragraph.write_up(scene.findings, scene.reports, t)
    return [
        Reply(blocks, [buttons, keys.back(t)]),
        *scene.workbook(len(scene.reports) > paragraph.MOST_REPORTED),
    ]


def _chart(scene: Scene) -> list[Reply]:
    from bot.presentation.chart import MOST_PLOTTED, chart  # Only workers load matplotlib.

    caption = [text(paragraph.one_line(scene.only, scene.t))] if scene.only else []
    return [
        Reply(caption, attachment=chart(scene.reports, scene.t)),
        *scene.workbook(len(scene.reports) > MOST_PLOTTED),
    ]


def _disagreements(scene: Scene) -> list[Reply]:
    blocks, sheet = disagreements(scene.reports, scene.t)
    return [Reply(blocks, attachment=sheet) if sheet else Reply(blocks, [scene.keys.back(scene.t)])]


def _which_part(view: str, scene: Scene) -> Reply:
    t, keys, start = scene.t, scene.keys, scene.page
    parts = list(enumerate(scene.reports))[start : start + _PAGE]
    buttons = [
        keys.view_of(clip(terms.title_of(report, t) or t("Overall"), 32), view, at)
        for at, report in parts
    ]
    if start + _PAGE < len(scene.reports):
        buttons.append(keys.view("›", f"{view}:{start + _PAGE}"))
    return Reply([text(t("For which one?"))], [*in_rows(buttons, 2), keys.back(t)])


VIEWS: Mapping[str, Callable[[Scene], list[Reply]]] = {
    "card": _card,
    "details": _details,
    "lead": _lead,
    "steps": _steps,
    "code": _code,
    "report": _report,
    "chart": _chart,
    "disagreements": _disagreements,
    "export": Scene.workbook,
}
