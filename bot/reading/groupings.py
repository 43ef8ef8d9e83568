"""Columns that put the items in groups, or in clusters such as one patient's lesions."""

from dataclasses import replace

from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.shares import NEARLY_ALL
from bot.reading.spec import Spec, Use

_MOST_GROUPS = 12
_SMALLEST_GROUP = 5  # rows, on average
_FEWEST_CLUSTERS = 5
_BACKGROUND = (Reason.OTHER_CODES, Reason.ABOUT_ITEM, Reason.IDENTICAL, Reason.ID)


def group_columns(frame: Frame, spec: Spec) -> list[Column]:
    """Those that could give a result by group, the likeliest first."""
    if spec.group is not None or spec.having(Use.COUNT):
        return []
    unused = [c for c in frame.columns if spec.roles[c.index].use is Use.UNUSED and c.is_named]
    unused = [
        c for c in unused if spec.roles[c.index].reason in _BACKGROUND and c.index != spec.cluster
    ]
    unused = [c for c in unused if not c.hints & (Hint.ASIDE | Hint.TIME | Hint.LABEL | Hint.FINAL)]
    found = [
        c
        for c in unused
        if 1 < c.distinct <= min(_MOST_GROUPS, c.size / _SMALLEST_GROUP)
        and c.size > NEARLY_ALL * frame.sampled
    ]
    return sorted(found, key=lambda column: (not column.hints & Hint.BACKGROUND, column.is_numeric))


def with_nesting(spec: Spec, frame: Frame) -> Spec:
    """The spec with a cluster, if a column puts several items in one patient or document."""
    if spec.cluster is not None or spec.having(Use.COUNT) or not spec.having(Use.ITEM):
        return spec
    keys = spec.having(Use.ITEM)
    for column in frame.columns:
        is_outer = column.index in keys and len(keys) > 1
        is_beside = spec.roles[column.index].use is Use.UNUSED
        is_parent = column.hints & Hint.CLUSTER and not column.hints & (
            Hint.BACKGROUND | Hint.LABEL
        )
        if (
            is_parent
            and (is_outer or is_beside)
            and _FEWEST_CLUSTERS <= column.distinct < NEARLY_ALL * column.size
        ):
            return replace(spec, cluster=column.index)
    return spec
