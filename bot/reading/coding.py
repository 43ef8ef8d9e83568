"""A melt's texts → a study, with every entry put down in the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, Problem, problem
from bot.reading import cells, levels, missing
from bot.reading.dataset import Note, Reading, Remark, note
from bot.reading.ledger import Ledger, Reason
from bot.reading.melt import Entries, Melt
from bot.reading.merges import Merges
from bot.reading.mismatches import require_common_category
from bot.reading.missing import Verdict
from bot.reading.repeats import without_repeats
from bot.reading.spec import Spec, Use
from bot.reading.spellings import Spellings
from kappa.arrays import Ints, crossed, used_in
from kappa.study import NUMERIC_LEVELS, Level, RatingScale, Standing, Study, Variable

_DROPPED = (Verdict.MISSING, Verdict.LIKELY_MISSING)
_LEFT_ASIDE = (Cause.TOO_MANY_CATEGORIES, Cause.NOT_MEASUREMENTS)  # Free text among the variables.


def coded(melt: Melt, spec: Spec, spellings: Spellings, options: Options) -> tuple[Reading, Spec]:
    """The reading, and the spec with the levels that were taken from the labels."""
    ledger = melt.ledger.copy()
    coder = _Coder(melt, spec, options, spellings, ledger)
    found = {at: coder.variable(at, order) for order, at in enumerate(melt.entries)}
    variables = {at: variable for at, variable in found.items() if variable}
    if not variables:
        raise coder.why_no_pairs()
    coder.require_declared_use(list(variables.values()))
    if len(variables) == 1:
        variables = {at: replace(variable, name=None) for at, variable in variables.items()}
    groups = melt.places.group.names if melt.places.group else ()
    occasions = melt.occasions if len(melt.occasions) > 1 else ()
    study = Study(
        list(variables.values()), melt.items, melt.raters, coder.standings, occasions, groups,
        coder.frequency,
    )  # fmt: skip
    reading = Reading(
        study, coder.notes(study), ledger, spellings.names, coder.doubts(), melt.describe
    )
    return reading, replace(
        spec, levels=tuple(sorted((dict(spec.levels) | coder.found_levels).items()))
    )


@dataclass
class _Coder:
    melt: Melt
    spec: Spec
    options: Options
    spellings: Spellings
    ledger: Ledger
    marks: dict[int, Verdict] = field(default_factory=dict)
    questions: dict[Cause, Problem] = field(default_factory=dict)  # the first of each kind
    doubtful_levels: dict[int, list[Level | None]] = field(default_factory=dict)
    found_levels: dict[int, Level] = field(default_factory=dict)
    rated_by: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        melt, spec, options = self.melt, self.spec, self.options
        self.merges = Merges(self.spellings.categories, options)
        self.frequency = melt.frequency()
        parts = melt.places.frame.parts
        self.far_off = {cells.normal_form(name) for p in parts for name in p.grid.about.far_off}
        self.standings = [
            Standing.REFERENCE if at == spec.reference
            else Standing.CONSENSUS if at in spec.consensus
            else Standing.RATER
            for at in range(len(melt.raters))
        ]  # fmt: skip
        self.counts_as_rater = np.array([s is not Standing.CONSENSUS for s in self.standings])
        self.is_alone = len(melt.entries.keys() - set(spec.variables_off)) == 1
        is_restated = options.order or options.categories or options.weights or options.codes
        stored = {} if is_restated else dict(spec.levels)
        self.levels = {at: options.level or stored.get(at) for at in melt.entries}
        for name, level in options.levels:
            self.levels[cells.positions([name], melt.variables)[0]] = level

    def variable(self, at: int, order: int) -> Variable | None:
        entries, name = self.melt.entries[at], self.melt.variables[at]
        if at in self.spec.variables_off:
            self.ledger.leave(Reason.CHOSEN, name, len(entries.row))
            return None
        entries = self._without_raters_off(entries)
        entries, label, target = self._rated(entries, order, self.options.for_variable(at))
        if self.melt.may_repeat:
            kept, question = without_repeats(self.melt, entries, label, self.spec, self.ledger)
            if question:
                self.questions.setdefault(question.cause, question)
            entries, label = entries.take(kept), label[kept]
        is_counted = self.counts_as_rater.take(entries.rater)
        ratings = np.bincount(entries.item if is_counted.all() else entries.item[is_counted])
        self.rated_by.update(used_in(entries.rater).tolist())
        if ratings.max(initial=0) < 2:
            self.ledger.leave(Reason.NO_PAIRS, name, len(label))
            return None
        try:
            scale, places_on_scale = self._scale(at, entries, label, target)
        except Problem as error:
            if self.is_alone or self.levels[at] or error.cause not in _LEFT_ASIDE:
                raise
            self.ledger.leave(Reason.FREE_TEXT, name, len(label))
            return None
        self._count(entries.rater[~is_counted], ratings)
        places, rows = self.melt.places, entries.row
        return Variable(
            name, scale, entries.item, entries.rater, places_on_scale.take(label),
            entries.occasion if len(self.melt.occasions) > 1 else None,
            places.group.codes[rows] if places.group else None,
            None if places.cluster is None else places.cluster[rows],
        )  # fmt: skip

    def why_no_pairs(self) -> Problem:
        names = self.melt.raters
        rated = [at for at in self.rated_by if self.standings[at] is not Standing.CONSENSUS]
        if len(rated) > 1:
            return problem(Cause.NO_COMMON_ITEMS, names=[names[at] for at in sorted(rated)])
        silent = self._silent_raters()
        return problem(Cause.EMPTY_RATER, name=silent[0]) if silent else problem(Cause.ONE_RATER)

    def require_declared_use(self, variables: Sequence[Variable]) -> None:
        """Refuse a list of categories that fits no variable."""
        if (self.options.order or self.options.categories) and not any(
            v.scale.is_declared for v in variables
        ):
            listed = self.merges.declared(self.options, self.merges.without([])).values()
            names = (name for variable in variables for name in variable.scale.names)
            raise problem(
                Cause.UNLISTED_CATEGORY, name=next((n for n in names if n not in listed), "")
            )

    def notes(self, study: Study) -> list[Note]:
        names, notes = self.spellings.names, list(self.spellings.notes)
        if changes := self.merges.changes():
            notes.append(note(Remark.RECODED, names=changes))
        if dropped := [names[at] for at, verdict in self.marks.items() if verdict in _DROPPED]:
            notes.append(note(Remark.MISSING_MARKS, names=dropped))
        if any(variable.scale.level == "sets" for variable in study.variables):
            notes.append(note(Remark.SETS))
        for name in self._silent_raters():
            self.ledger.leave(Reason.NO_PAIRS, name, 0)
        return notes + (levels.gaps(study.variables[0].scale) if len(study.variables) == 1 else [])

    def doubts(self) -> list[Problem]:
        likely = (Verdict.LIKELY_CATEGORY, Verdict.LIKELY_MISSING)
        marks = {at: verdict for at, verdict in self.marks.items() if verdict in likely}
        found = [*self.questions.values(), *self.spellings.doubts]
        found += missing.questions(
            marks, self.spellings.names, "missing" if self.is_alone else "gaps"
        )
        if doubtful := self.doubtful_levels:
            choices = [
                Choice(
                    {"level": ",".join(f"#{at + 1}:{own[side]}" for at, own in doubtful.items())},
                    str(level),
                )
                for side, level in enumerate(next(iter(doubtful.values())))
            ]
            names = (
                [self.melt.variables[at] for at in doubtful]
                if not self.is_alone
                else self.spellings.names
            )
            found.append(problem(Cause.WHICH_LEVEL, *choices, names=names))
        return found

    def _silent_raters(self) -> list[str]:
        """The names of those who rated nothing, and were not switched off."""
        known = {*self.rated_by, *self.spec.raters_off}
        return [name for at, name in enumerate(self.melt.raters) if name and at not in known]

    def _without_raters_off(self, entries: Entries) -> Entries:
        if not self.spec.raters_off:
            return entries
        is_off = np.isin(entries.rater, self.spec.raters_off)
        self._leave_out(Reason.CHOSEN, entries.rater[is_off])
        return entries.take(~is_off)

    def _rated(self, entries: Entries, order: int, options: Options) -> tuple[Entries, Ints, Ints]:
        """The entries that hold a rating, their labels, and what each written label becomes."""
        written = self.spellings.codes(order, entries.labels)
        verdicts = missing.verdicts(written, entries.item, self.spellings, options, self.far_off)
        for at, verdict in verdicts.items():
            if self.marks.get(at, Verdict.MISSING) is Verdict.MISSING:
                self.marks[at] = verdict
        target = self.merges.without([at for at, v in verdicts.items() if v in _DROPPED])
        label = target.take(written)
        if question := missing.tick_question(label, entries.item, options):
            self.questions.setdefault(question.cause, question)
        is_rated = label >= 0
        if self.frequency is not None:  # A row with a count of 0 holds no rating.
            is_rated &= self.frequency[entries.item] > 0
        if is_rated.all():
            return entries, label, target
        self.ledger.missing += int(np.count_nonzero(~is_rated))
        return entries.take(is_rated), label[is_rated], target

    def _scale(
        self, at: int, entries: Entries, label: Ints, target: Ints
    ) -> tuple[RatingScale, Ints]:
        options = self.options.for_variable(at)
        in_use = used_in(label)
        used, declared = self.merges.categories(in_use), self.merges.declared(options, target)
        if not self.is_alone and not all(form in declared for form in used.forms):
            declared = {}  # The list is meant for another variable.
        frame = self.melt.places.frame
        rated = self.spec.having(Use.RATING) if self.is_alone else []
        title = frame.everything[rated[0]].name if rated else self.melt.variables[at]
        orders = [scale for part in frame.parts for scale in part.grid.about.scales]
        labels = levels.Labels(
            used, declared, len(label), title, orders, partial(_matches, entries.item, label)
        )
        level, *others = (
            [self.levels[at]] if self.levels[at] else levels.likely_levels(labels, self.options)
        )
        if others:
            self.doubtful_levels[at] = [level, *others]
        elif level and not self.levels[at]:
            self.found_levels[at] = level
        if self.is_alone and not declared and level not in (*NUMERIC_LEVELS, "sets"):
            require_common_category(
                label, entries.rater, self.melt.raters, self.merges, self.options
            )
        scale, places = levels.scale_of(labels, level, options)
        return scale, self.merges.places(in_use, places)

    def _leave_out(self, reason: Reason, raters: Ints) -> None:
        """`raters` has an entry for each rating that is left out."""
        for rater, count in enumerate(np.bincount(raters).tolist()):
            if count:
                self.ledger.leave(reason, self.melt.raters[rater], count)

    def _count(self, consensus: Ints, ratings: Ints) -> None:
        self._leave_out(Reason.CONSENSUS, consensus)
        single = int(np.count_nonzero(ratings == 1))
        self.ledger.skip(Reason.UNPAIRED, single)
        self.ledger.used += int(ratings.sum()) - single


def _matches(item: Ints, label: Ints) -> float:
    repeats = len(item) - int(crossed(item, label).max()) - 1
    return repeats / max(1, len(item) - len(np.unique(item)))
