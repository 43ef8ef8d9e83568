"""A manuscript as LaTeX, with booktabs. Scripts beyond Latin need XeLaTeX or LuaLaTeX."""

import re

from bot.presentation.documents.manuscript import Manuscript, emphasised
from bot.reply import printable

_LONG_TABLE = 35  # rows, beyond which it must break across pages
_ESCAPES = str.maketrans({
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", "*": "{*}",
    "\xa0": "~", "\u202f": r"\,",
    "κ": r"$\kappa$", "α": r"$\alpha$", "π": r"$\pi$", "Δ": r"$\Delta$", "χ": r"$\chi$",
    "−": "$-$", "→": r"$\to$", "∞": r"$\infty$", "≥": r"$\geq$", "≤": r"$\leq$",
})  # fmt: skip
_LATIN = re.compile("[\x00-\u017f\u2010-\u2026]*")  # with dashes and quotation marks


def table(written: Manuscript) -> str:
    columns = "l" * written.names + "r" * (len(written.header) - written.names)
    header = " & ".join(map(_marked, written.header))
    body = [f"{' & '.join(map(_escaped, row))} \\\\" for row in written.rows]
    caption, (word, note) = f"\\caption{{{_escaped(written.caption)}}}", written.note
    below = f"\\par\\smallskip{{\\footnotesize\\textit{{{word}.}} {_marked(note)}}}"
    head = [r"\toprule", f"{header} \\\\", r"\midrule"]
    if len(body) > _LONG_TABLE:
        opening = [f"\\begin{{longtable}}{{{columns}}}", f"{caption} \\\\", *head, r"\endhead"]
        return "\n".join([*opening, *body, r"\bottomrule", r"\end{longtable}", below])
    opening = [r"\begin{table}[ht]", r"\centering", caption, f"\\begin{{tabular}}{{{columns}}}"]
    return "\n".join(
        [*opening, *head, *body, r"\bottomrule", r"\end{tabular}", below, r"\end{table}"]
    )


def document(written: Manuscript) -> str:
    body = [
        f"\\section*{{{_escaped(written.heading)}}}",
        _marked(written.paragraph),
        table(written),
        f"\\section*{{{written.references_word}}}",
        *(f"\\noindent\\hangindent=2em {_marked(each, True)}" for each in written.references),
    ]
    text = "\n\n".join(body)
    is_latin = _LATIN.fullmatch(text)
    fonts = (
        r"\usepackage[T1]{fontenc}"
        if is_latin
        else "\\usepackage{fontspec}\n\\setmainfont{DejaVu Serif}"
    )
    opening = [r"\documentclass{article}", fonts, r"\usepackage{booktabs,longtable}"]
    opening += [f"\\renewcommand{{\\tablename}}{{{written.table_word}}}", r"\begin{document}"]
    return "\n".join([*opening, "", text, "", r"\end{document}", ""])


def _marked(words: str, is_reference: bool = False) -> str:
    runs = emphasised(words, is_reference)
    return "".join(
        f"\\textit{{{_escaped(run)}}}" if is_italic else _escaped(run) for run, is_italic in runs
    )


def _escaped(words: str) -> str:
    return (
        printable(words).translate(_ESCAPES).replace("$$", "").replace(r"$\kappa$w", r"$\kappa_w$")
    )
