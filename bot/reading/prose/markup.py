"""Tables as LaTeX, NumPy, R, Stata, Markdown and papers write them → plain lines."""

import math
import re

from bot.problems import Cause, problem
from bot.reading.contingency import FOURFOLD

_R_MATRIX = re.compile(r"matrix\s*\(\s*(?:data\s*=\s*)?c\s*\(([^()]*)\)(.*)", re.DOTALL)
_R_BOUND = re.compile(r"\b([rc])bind\s*\((.*)\)", re.DOTALL)
_ARRAY = re.compile(r"\b(?:array|matrix|tensor|DataFrame)\s*\(\s*(\[[\d\s,.\[\]]*\])")
_VECTOR = re.compile(r"(\w+) *(?:<-|=) *(?:c\(|\[)([^()\[\]\n]+)[)\]]")
_QUOTE = "['\"]"
_LATEX_NOISE = re.compile(
    r"\\(?:begin|end)\{[\w*]+\}(?:\[\w+\])?(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\})?"
    r"|\\(?:caption|label|cline|cmidrule(?:\(\w+\))?)\{[^{}]*\}|\\(?:hline|\w+rule|centering)\b"
)
_LATEX_SPAN = re.compile(r"\\multi(column|row)\{(\d{1,2})\}\{[^{}]*\}")


def plain(text: str) -> str:
    text = _printed_by_stata(_printed_by_r(re.sub(r"```\w*|`|\*\*", "", text)))
    text = _without_shares(text)
    if found := _R_MATRIX.search(text):
        return _r_matrix(found[1], found[2])
    if (found := _R_BOUND.search(text)) and (vectors := re.findall(r"c\(([^()]*)\)", found[2])):
        return _lines([_values(vector) for vector in vectors], is_by_row=found[1] == "r")
    if len(vectors := _VECTOR.findall(text)) > 1 and not _ARRAY.search(text):
        return "\n".join(f"{name}: {re.sub(_QUOTE, '', values)}" for name, values in vectors)
    if found := _ARRAY.search(text):
        return re.sub(r"\.(?!\d)", "", found[1])
    return _latex(text) if "&" in text and ("\\\\" in text or _is_aligned(text)) else text


def _printed_by_r(text: str) -> str:
    """Without the places that R prints, such as [1] and [,2]. A vector is one line."""
    if not re.search(r"^ *\[1,?\] ", text, re.MULTILINE):
        return text
    if re.search(r'"\w+ \w', text):  # Labels with spaces need commas between them.
        text = re.sub(r'"(?=\s+(?:\[(?!1\])\d+\] +)?")', '",', text)
    text = re.sub(
        r"\n *\[(?!1\])\d+\] ", " ", re.sub(r'\[(?:,\d+|\d+,)\]|\nLevels: .*|"', "", text)
    )
    text = re.sub(r"^> *(?:\w+\$)?([\w.]+) *\n *\[1\]", r"\1:", text, flags=re.MULTILINE)
    return re.sub(r"^ *\[1\] ", "", text, flags=re.MULTILINE).strip()


def _printed_by_stata(text: str) -> str:
    """From the line above its first rule, with a semicolon between cells."""
    lines = text.splitlines()
    rules = [at for at, line in enumerate(lines) if re.fullmatch(r" *-+(?:\+-+)+ *", line)]
    if not rules or not rules[0]:
        return text
    rows = (line for at, line in enumerate(lines) if at >= rules[0] - 1 and at not in rules)
    return "\n".join(re.sub(r" *\| *|  +", ";", row.strip()) for row in rows)


def _without_shares(text: str) -> str:
    """The counts alone, where each has its share beside it, as in 20 (40%)."""
    bare, count = re.subn(
        r"(?<=\d) ?\((?:[\d.,]+ ?%|\d+[.,]\d+)\)|(?<![\d.,])[\d.,]+ ?% ?\((\d+)\)", r"\1", text
    )
    return bare if count >= FOURFOLD else text


def _r_matrix(listed: str, arguments: str) -> str:
    """The rows of an R matrix, which is filled by column unless it says otherwise."""
    values, k = _values(listed), math.isqrt(len(_values(listed)))
    sides = re.findall(r"\d+", arguments.partition("dimnames")[0].partition(")")[0])
    if k * k != len(values) or set(sides) - {str(k)}:
        raise problem(Cause.NOT_SQUARE, count=len(values))
    is_by_row = re.search(r"by\w*\s*=\s*T|,\s*TRUE\s*[,)]", arguments) is not None
    return _lines([values[start : start + k] for start in range(0, k * k, max(k, 1))], is_by_row)


def _values(listed: str) -> list[str]:
    return listed.replace("L", "").replace(",", " ").split()


def _lines(vectors: list[list[str]], is_by_row: bool) -> str:
    if len(set(map(len, vectors))) > 1:
        raise problem(Cause.UNEVEN_LINES)
    return "\n".join(map(" ".join, vectors if is_by_row else zip(*vectors, strict=True)))


def _is_aligned(text: str) -> bool:
    lines = text.strip().splitlines()
    return len(lines) > 1 and all(re.search(r"&\s*\d+\s*\\?$", line) for line in lines[-2:])


def _latex(text: str) -> str:
    text = _LATEX_NOISE.sub("\n", text.replace("\\,", "").replace("\\%", "%"))
    text = _LATEX_SPAN.sub(
        lambda span: "&" * (int(span[2]) - 1) if span[1] == "column" else "", text
    )
    rows = (re.sub(r"\\[a-z]+|[{}$\\]", "", row) for row in re.split(r"\\\\(?:\[\w+\])?|\n", text))
    return "\n".join(";".join(map(str.strip, row.split("&"))) for row in rows if row.strip())
