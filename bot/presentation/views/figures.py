"""More of the figures: Details, Steps, Disagreements and the workbook."""

from bot.i18n import N_
from bot.presentation import overview
from bot.presentation.details import details, is_abridged
from bot.presentation.disagreements import disagreements
from bot.presentation.export import export
from bot.presentation.scene import Scene, View
from bot.presentation.steps import steps
from bot.reply import Reply, text

_MOST_COMPARISONS = 15


def _details(scene: Scene) -> list[Reply]:
    report, t, keyboard = scene.only, scene.t, scene.keyboard
    if report is None:
        chooser = scene.which_part("details")
        said = text(*overview.sentences(scene.findings, t, _MOST_COMPARISONS, is_cut=True))
        return [Reply([said, *chooser.blocks], chooser.buttons)]
    changes = [
        keyboard.view(t("Another coefficient"), "lead"),
        keyboard.view(t("Change the reading"), "fix"),
    ]
    buttons = [*scene.menu("details"), changes if _has_ratings(scene) else [], keyboard.back(t)]
    return [Reply(details(report, t), buttons)]


def _steps(scene: Scene) -> list[Reply]:
    if scene.only is None:
        return [scene.which_part("steps")]
    return [Reply(steps(scene.only, scene.t), [scene.keyboard.back(scene.t)])]


def _disagreements(scene: Scene) -> list[Reply]:
    blocks, sheet = disagreements(scene.findings, scene.reports, scene.t)
    return [
        Reply(blocks, attachment=sheet) if sheet else Reply(blocks, [scene.keyboard.back(scene.t)])
    ]


def _export(scene: Scene) -> list[Reply]:
    about = text(scene.t("Every figure and table, unrounded."))
    return [Reply([about], attachment=export(scene.findings, scene.reports, scene.t))]


def _has_ratings(scene: Scene) -> bool:
    return scene.reports[0].design.has_ratings


VIEWS = (
    View(
        "details",
        _details,
        N_("Details"),
        place=1,
        is_abridged=lambda scene: bool(scene.only and is_abridged(scene.only)),
    ),
    View("steps", _steps, N_("Steps"), place=4),
    View("disagreements", _disagreements, N_("Disagreements"), place=5, applies=_has_ratings),
    View("export", _export, N_("Export"), place=6),
)
