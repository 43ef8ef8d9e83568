"""Whatever comes in, what goes out is a reply that fits: never an exception."""

import json
from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from bot.classroom.homework import typed_work
from bot.classroom.slips import mark
from bot.options import LAYOUTS
from bot.presentation import editor
from bot.presentation.views import VIEWS
from bot.problems import Problem
from tests.support.asking import as_csv, ask

WORDS = "0 1 2 3 40 1,5 0.5 -1 1,000 99 50% y n NA - + total id rater a b: Ana: = po= pe= n= kappa="
MARKS = '1e+300 ² ½ ٤ [ ] / ; | , " <b> #1 #99'
TOKENS = st.sampled_from([*WORDS.split(), *MARKS.split(), *"   \n\n\t"])
CELLS = st.sampled_from(["", "", "0", "1", "1", "2", "3", "7.5", "y", "n", "NA", "Total", "x y z"])
HEADERS = st.sampled_from(
    [
        "",
        "id",
        "rater",
        "label",
        "count",
        "key",
        "rater 1",
        "rater 2",
        "a_1",
        "a_2",
        "b_1",
        "b_2",
        "y",
        "n",
    ]
)
OPTIONS = st.lists(
    st.sampled_from(
        [f"layout={layout}" for layout in LAYOUTS]
        + "level=ordinal level=continuous level=nominal order=#2,#1,#3 order=y,n raters=#1,#2 "
        "raters=#2 key=#1 count=#3 merge=#1>#2 merge=y>z missing=#1 keep=#1 header=no header=yes "
        "duplicates=drop duplicates=last item=#1 rater=#2 label=#3 sheet=#1 total=10 "
        "by=#1 cluster=#2 occasion=#2 rows=2-5 level=sets level=ranks level=ratio level=interval weights=linear "
        "coefficient=ac1 coefficient=icc2 duplicates=separate case=keep numbers=scores reading=x".split()
    ),
    max_size=2,
).map(" ".join)
ANY_VIEW = st.sampled_from(
    [
        view
        for view in (
            *VIEWS,
            *editor.VIEWS,
            "column:1",
            "part:1,0",
            "row:0,1,0,9",
            "level:0",
            "into:0",
            "lead",
        )
        if view != "chart"
    ]
)


@st.composite
def files(draw):
    width = draw(st.integers(1, 5))
    header = draw(st.lists(st.lists(HEADERS, min_size=width, max_size=width), max_size=2))
    cells = draw(st.sampled_from([CELLS, st.sampled_from("012"), st.sampled_from(["y", "n", ""])]))
    return as_csv(
        header + draw(st.lists(st.lists(cells, min_size=width, max_size=width), max_size=12))
    )


def check(text, *attached, view="card"):
    with suppress(Problem):  # An unknown option is refused before the pipeline.
        outcome = ask(text, *attached, view=view)
        json.dumps(outcome.figures, allow_nan=False)
        assert outcome.replies[0].plain() or outcome.replies[0].attachment


@given(OPTIONS, st.lists(TOKENS, max_size=20), st.sampled_from(["", " "]), ANY_VIEW)
def test_typed_text(options, tokens, glue, view):
    check(f"{options}\n{glue.join(tokens)}", view=view)


@given(OPTIONS, files(), ANY_VIEW)
def test_pasted_grids(options, grid, view):
    check(f"{options}\n{grid}", view=view)


@given(st.text(max_size=40))
@example('"\n0')
def test_any_text(text):
    check(text)


@given(OPTIONS, st.lists(files(), min_size=1, max_size=2), ANY_VIEW)
def test_files(options, attached, view):
    check(options, *attached, view=view)


@given(
    st.sampled_from([b"", b"PK\x03\x04", b"$FL2", b'{"a":', b"[[", b"\xff\xfe", b"sep="]),
    st.binary(max_size=40),
)
def test_any_bytes(start, rest):
    check("", start + rest)


@given(st.lists(TOKENS, max_size=6))
def test_homework(tokens):
    with suppress(Problem):
        work = typed_work("40 10 5 45 = " + "".join(tokens))
        assert mark(work.table, work.answers)
