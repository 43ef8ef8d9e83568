"""For the paper: the paragraph, its documents, and the lines of code that reproduce it."""

from collections.abc import Callable

from bot.i18n import N_
from bot.presentation import paragraph
from bot.presentation.code import code
from bot.presentation.documents import Manuscript, latex, manuscript_of, markdown
from bot.presentation.scene import Scene, View
from bot.reply import MAX_TEXT, Attachment, Button, Reply, example, text

_LONGEST_COPY = 256


def _report(scene: Scene) -> list[Reply]:
    t, keyboard = scene.t, scene.keyboard
    line = paragraph.one_line(scene.only, t)[:_LONGEST_COPY] if scene.only else ""
    copy = [Button(t("Copy the line"), copy=line)] if line else []
    blocks = paragraph.write_up(scene.findings, scene.reports, t)
    return [Reply(blocks, [copy, *scene.menu("report"), keyboard.back(t)])]


def _code(scene: Scene) -> list[Reply]:
    if scene.only is None:
        return [scene.which_part("code")]
    blocks, data = code(scene.only, scene.t)
    return [
        Reply(blocks, [scene.keyboard.back(scene.t, "report")]),
        *([Reply(attachment=data)] if data else []),
    ]


def _word(scene: Scene) -> list[Reply]:
    from bot.presentation.chart import chart
    from bot.presentation.documents.word import document

    t, written = scene.t, manuscript_of(scene.findings, scene.reports, scene.t)
    content = document(written, chart(scene.reports, t, "png", is_for_print=True), t)
    about = text(t("The paragraph, the table, the figure and the references, in APA style."))
    return [Reply([about], attachment=Attachment("agreement.docx", content))]


def _as_text(
    name: str, table: Callable[[Manuscript], str], whole: Callable[[Manuscript], str]
) -> Callable[[Scene], list[Reply]]:
    """The table to copy, if it fits in a message, and a file that has everything."""

    def render(scene: Scene) -> list[Reply]:
        written = manuscript_of(scene.findings, scene.reports, scene.t)
        file = Reply(attachment=Attachment(name, whole(written).encode("utf-8", "replace")))
        if len(shown := table(written)) > MAX_TEXT - 200:
            return [file]
        return [Reply([example(shown)], [scene.keyboard.back(scene.t, "report")]), file]

    return render


VIEWS = (
    View(
        "report",
        _report,
        N_("Report"),
        place=2,
        is_abridged=lambda scene: len(scene.reports) > paragraph.MOST_REPORTED,
        is_for_the_paper=True,
    ),
    View("word", _word, "Word", "report", 1, is_for_the_paper=True),
    View(
        "latex",
        _as_text("agreement.tex", latex.table, latex.document),
        "LaTeX",
        "report",
        2,
        is_for_the_paper=True,
    ),
    View(
        "markdown",
        _as_text("agreement.md", markdown.table, markdown.document),
        "Markdown",
        "report",
        3,
        is_for_the_paper=True,
    ),
    View("code", _code, N_("R and Python"), "report", 4),
)
