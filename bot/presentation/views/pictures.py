"""The chart: a picture for the phone, and a clean one for print."""

from functools import partial

from bot.i18n import N_
from bot.limits import MAX_PLOTTED
from bot.presentation import paragraph
from bot.presentation.scene import Scene, View
from bot.reply import Attachment, Reply, text

_LONGEST_CAPTION = 800


def _picture(kind: str, scene: Scene) -> list[Reply]:
    from bot.presentation.chart import chart  # Only workers load matplotlib.

    t, is_for_print = scene.t, kind != "png"
    drawn = chart(scene.reports, t, kind, is_for_print)
    file = Attachment(f"agreement.{kind}", drawn.content)
    line = (
        drawn.caption if is_for_print else paragraph.one_line(scene.only, t) if scene.only else ""
    )
    buttons, legend = [] if is_for_print else scene.menu("chart"), text(*drawn.legend)
    if len(line) + len(legend.text) > _LONGEST_CAPTION:
        return [Reply([text(line)], buttons, file), Reply([legend])]
    return [Reply([text(line), legend], buttons, file)]


VIEWS = (
    View(
        "chart",
        partial(_picture, "png"),
        N_("Chart"),
        place=3,
        is_abridged=lambda scene: len(scene.reports) > MAX_PLOTTED,
    ),
    View("pdf", partial(_picture, "pdf"), N_("PDF for print"), "chart", 1),
    View("svg", partial(_picture, "svg"), N_("SVG for print"), "chart", 2),
)
