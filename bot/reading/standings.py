"""Amend a spec by the options that leave its layout as it is, and by its raters' names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.options import Options
from bot.reading import cells, headers
from bot.reading.frame import Frame
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.melt import Melt
from bot.reading.shares import NEARLY_ALL, ROUNDING, share_of
from bot.reading.spec import Role, Spec, Use, rating, unused
from kappa.arrays import crossed


def with_columns(spec: Spec, frame: Frame, options: Options) -> Spec:
    """After `by=`, `cluster=`, `duplicates=`, `rejected=`, and a `key=` that names a column."""
    for option, field in (("by", "group"), ("cluster", "cluster")):
        if name := getattr(options, option):
            [at] = cells.positions([name], frame.names)
            spec = replace(spec, **{field: at})  # type: ignore[arg-type]
            spec = spec.with_roles({at: Role()} if spec.roles[at].use is Use.RATING else {})
            spec = replace(spec, fills_down=spec.fills_down or frame.columns[at].is_merged)
    if not any(role.reason is Reason.REJECTED for role in spec.roles) and not options.reading:
        options.refuse("rejected")
    if options.rejected == "keep":
        spec = spec.with_roles(
            {
                at: unused(Reason.BOOKKEEPING)
                for at in spec.having(Use.SKIP)
                if spec.roles[at].reason is Reason.REJECTED
            }
        )
    column = (
        cells.position(options.key, frame.names)
        if options.key and options.layout != "rows"
        else None
    )
    if column is not None:
        rater = spec.roles[column].rater
        if rater is None:
            rater = (
                max((role.rater for role in spec.roles if role.rater is not None), default=-1) + 1
            )
            spec = spec.with_roles({column: rating(rater)})
        spec = with_reference(spec, rater)
    return replace(spec, duplicates=options.duplicates or spec.duplicates)


def with_raters(spec: Spec, melt: Melt, options: Options) -> Spec:
    """After `raters=`, `without=`, and a `key=` that names a rater."""
    frame = melt.places.frame
    if options.key and (
        options.layout == "rows" or cells.position(options.key, frame.names) is None
    ):
        spec = with_reference(spec, cells.positions([options.key], melt.raters)[0])
    if options.raters and not names_rating_columns(spec, frame, options):
        chosen = {*cells.positions(options.raters, melt.raters), spec.reference}
        off = tuple(at for at, name in enumerate(melt.raters) if at not in chosen and name)
        spec = replace(spec, raters_off=off, consensus=())
    if options.without:
        off = tuple(sorted({*spec.raters_off, *cells.positions(options.without, melt.raters)}))
        spec = replace(
            spec, raters_off=off, reference=None if spec.reference in off else spec.reference
        )
    return spec


def by_their_names(spec: Spec, melt: Melt) -> Spec:
    """The spec with a rater called Key as the reference, and Consensus and Mean as no raters."""
    if spec.reference is not None or spec.consensus:
        return spec
    hints = [headers.hints(name) for name in melt.raters]
    keys = [at for at, own in enumerate(hints) if own & Hint.KEY]
    finals = [at for at, own in enumerate(hints) if own & Hint.FINAL and at not in keys]
    is_headed = len(melt.header_raters) == len(hints) and len(melt.entries) == 1
    if len(keys) == 1 and len(hints) > 2:
        spec = with_reference(spec, keys[0])
    means = [at for at, name in enumerate(melt.raters) if headers.names_a_summary(name)]
    means = means if means and _sum_up_the_others(means, melt) else []
    if is_headed or len(hints) - len({*finals, *means}) < 2:
        return spec
    return replace(spec, consensus=tuple(finals), raters_off=(*spec.raters_off, *means))


def _sum_up_the_others(raters: Sequence[int], melt: Melt) -> bool:
    """Whether one of them gives the others' sum or mean. Suma and Soma are people's names too."""
    entries = next(iter(melt.entries.values()))
    forms = list(map(cells.normal_form, entries.labels.texts))
    values = cells.numbers(forms).clip(-cells.LARGEST_NUMBER, cells.LARGEST_NUMBER)[
        entries.labels.codes
    ]
    slot, is_number = crossed(entries.item, entries.occasion), np.isfinite(values)
    is_other = is_number & ~np.isin(entries.rater, raters)
    sums, counts = (np.bincount(slot, np.where(is_other, each, 0))[slot] for each in (values, 1))
    gaps = np.minimum(abs(values - sums), abs(values - sums / np.maximum(counts, 1)))
    return any(
        share_of(gaps[is_number & (entries.rater == at)] < ROUNDING) > NEARLY_ALL for at in raters
    )


def with_reference(spec: Spec, rater: int | None) -> Spec:
    consensus, off = (
        tuple(at for at in own if at != rater) for own in (spec.consensus, spec.raters_off)
    )
    return replace(spec, reference=rater, consensus=consensus, raters_off=off)


def names_rating_columns(spec: Spec, frame: Frame, options: Options) -> bool:
    """Whether `raters=` lists exactly the columns that the spec reads as raters."""
    named = {cells.position(name, frame.names) for name in options.raters}
    rated = {
        at for at in spec.having(Use.RATING) if spec.roles[at].rater not in (None, spec.reference)
    }
    return rated <= named <= set(spec.having(Use.RATING)) and bool(rated)
