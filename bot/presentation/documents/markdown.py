"""A manuscript as Markdown."""

import re

from bot.presentation.documents.manuscript import Manuscript, emphasised
from bot.reply import printable


def table(written: Manuscript) -> str:
    rules = [":--" if at < written.names else "--:" for at in range(len(written.header))]
    rows = [map(_marked, written.header), rules, *(map(_escaped, row) for row in written.rows)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    word, note = written.note
    title = [f"**{written.table_word} 1**", f"*{_escaped(written.caption)}*"]
    return "\n\n".join([*title, lines, f"*{word}.* {_marked(note)}"])


def document(written: Manuscript) -> str:
    references = (_marked(each, is_reference=True) for each in written.references)
    parts = [f"## {written.heading}", _marked(written.paragraph), table(written)]
    return "\n\n".join([*parts, f"## {written.references_word}", *references]) + "\n"


def _marked(words: str, is_reference: bool = False) -> str:
    runs = emphasised(words, is_reference)
    return "".join(f"*{_escaped(run)}*" if is_italic else _escaped(run) for run, is_italic in runs)


def _escaped(words: str) -> str:
    return re.sub(r"[\\`*_|~$#]|<(?! )|\](?=[(\[:])|&(?! )", r"\\\g<0>", printable(words))
