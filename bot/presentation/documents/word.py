"""A manuscript as a Word document in APA style."""

import io
from copy import deepcopy
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt
from docx.text.paragraph import Paragraph

from bot.i18n import Voice
from bot.presentation.chart import Chart
from bot.presentation.documents.manuscript import Manuscript, emphasised
from bot.reply import printable

_INDENT = Inches(0.5)
_PAGE_WIDTH, _FIGURE_WIDTH, _FIGURE_HEIGHT = 6.5, 5.5, 7.0  # inches
_ROWS_PER_PAGE = 20
_WIDEST_CELL = 30  # characters


def document(written: Manuscript, figure: Chart, t: Voice) -> bytes:
    paper = docx.Document()
    style: Any = paper.styles["Normal"]
    style.font.name, style.font.size = "Times New Roman", Pt(12)
    style.paragraph_format.line_spacing, style.paragraph_format.space_after = 2, Pt(0)
    paper.sections[0].left_margin = paper.sections[0].right_margin = Inches(1)
    about = paper.core_properties
    about.author, about.comments, about.title = "", "", written.heading
    _heading(paper, written.heading)
    _write(paper.add_paragraph(), written.paragraph).paragraph_format.first_line_indent = _INDENT
    _label(paper, written.table_word, written.caption)
    _table(paper, written)
    _note(paper, *written.note)
    _label(paper, t("Figure"), figure.caption)
    picture = paper.add_picture(io.BytesIO(figure.content), width=Inches(_FIGURE_WIDTH))
    paper.paragraphs[-1].paragraph_format.line_spacing = 1
    shrunk = min(1, Inches(_FIGURE_HEIGHT) / picture.height)
    picture.width, picture.height = int(picture.width * shrunk), int(picture.height * shrunk)
    if figure.legend:
        _note(paper, written.note[0], t.semicolon.join(figure.legend))
    _heading(paper, written.references_word).paragraph_format.page_break_before = True
    for reference in written.references:
        hanging = _write(paper.add_paragraph(), reference, is_reference=True).paragraph_format
        hanging.left_indent, hanging.first_line_indent = _INDENT, -_INDENT
    stream = io.BytesIO()
    paper.save(stream)
    return stream.getvalue()


def _write(paragraph: Any, words: str, is_reference: bool = False) -> Any:
    for run, is_italic in emphasised(printable(words), is_reference):
        paragraph.add_run(run).italic = is_italic or None
    return paragraph


def _heading(paper: Any, words: str) -> Any:
    paragraph = paper.add_paragraph()
    paragraph.alignment, paragraph.add_run(words).bold = WD_ALIGN_PARAGRAPH.CENTER, True
    return paragraph


def _label(paper: Any, kind: str, caption: str) -> None:
    number, title = paper.add_paragraph(), paper.add_paragraph()
    number.add_run(f"{kind} 1").bold, title.add_run(printable(caption)).italic = True, True
    number.paragraph_format.space_before = Pt(18)
    number.paragraph_format.keep_with_next = title.paragraph_format.keep_with_next = True


def _note(paper: Any, word: str, words: str) -> None:
    paragraph = paper.add_paragraph()
    paragraph.add_run(f"{word}. ").italic = True
    _write(paragraph, words)


def _table(paper: Any, written: Manuscript) -> None:
    """Rules above and below the header and at the foot, and no others."""
    rows = [written.header, *written.rows]
    table = paper.add_table(0, len(written.header))
    longest = [min(_WIDEST_CELL, 2 + max(map(len, column))) for column in zip(*rows, strict=True)]
    for column, size in zip(table.columns, longest, strict=True):
        column.width = Inches(_PAGE_WIDTH * size / sum(longest))
    blank = table.add_row()
    for at, cell in enumerate(blank.cells):
        shape = cell.paragraphs[0].paragraph_format
        shape.line_spacing, shape.space_before, shape.space_after = 1, Pt(3), Pt(3)
        is_name = at < written.names
        shape.alignment = WD_ALIGN_PARAGRAPH.LEFT if is_name else WD_ALIGN_PARAGRAPH.CENTER
        shape.keep_with_next = len(rows) < _ROWS_PER_PAGE
    # Copying a row is far quicker than formatting each cell.
    table._tbl.extend([deepcopy(blank._tr) for _ in written.rows])
    for row, values in zip(table.rows, rows, strict=True):
        for cell, value in zip(row._tr.tc_lst, values, strict=True):
            _write(Paragraph(cell.p_lst[0], table), value)
    _rule(table.rows[0], "top", "bottom")
    _rule(table.rows[-1], "bottom")
    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # again on each page


def _rule(row: Any, *sides: str) -> None:
    for cell in row.cells:
        borders = OxmlElement("w:tcBorders")
        for side in sides:
            borders.append(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}))
        cell._tc.get_or_add_tcPr().append(borders)
