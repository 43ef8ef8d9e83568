"""The card of one result or of several, and the choice of the coefficient that leads it."""

from bot.presentation import card, notes, offers, overview
from bot.presentation.scene import Scene, View
from bot.reply import Reply, in_rows, text
from kappa.registry import COEFFICIENTS
from kappa.study import Study


def _card(scene: Scene) -> list[Reply]:
    findings, t, keyboard = scene.findings, scene.t, scene.keyboard
    reading, is_part = findings.reading, keyboard.part is not None
    warning = notes.warnings(reading, t)
    if scene.only:
        answers = [] if is_part else overview.sentences(findings, t, 3)
        blocks = card.card(scene.only, t, warning, answers)
    else:
        blocks = overview.overview(findings, t, warning)
    if is_part:
        return [
            Reply(
                blocks, [*scene.menu("card"), [keyboard.view_of(t("‹ All results"), "card", None)]]
            )
        ]
    buttons = [
        *offers.settling(findings, t, keyboard),
        *scene.menu("card"),
        offers.next_steps(findings, scene.round_id, t, keyboard),
        *offers.further(findings, None if scene.is_discreet else scene.draft, t, keyboard),
    ]
    if isinstance(reading.data, Study) or scene.draft:
        buttons.append([keyboard.view(t("Change the reading"), "fix")])
    return [Reply([*blocks, *scene.since_before, notes.footer(reading, t)], buttons)]


def _lead(scene: Scene) -> list[Reply]:
    t, keyboard, applying = scene.t, scene.keyboard, scene.reports[0].result.keys
    buttons = [keyboard.step(t(COEFFICIENTS[key].name), {"coefficient": key}) for key in applying]
    return [
        Reply(
            [text(t("Which coefficient should lead?"))],
            [*in_rows(buttons, 2), keyboard.back(t, "details")],
        )
    ]


VIEWS = (
    View(
        "card",
        _card,
        is_abridged=lambda scene: len(scene.reports) > overview.MOST_LISTED,
        keeps_the_card=False,
    ),
    View("lead", _lead),
)
