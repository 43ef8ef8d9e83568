"""What a sample's data allow, and the forms of them that the coefficients take."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np

from kappa.arrays import Floats
from kappa.data import Counts, Ratings, Shares, Table
from kappa.intraclass import Anova, Fit, variances
from kappa.labels import MISSING, numbers_of
from kappa.samples import MOST_COMPARED_RATERS, Sample
from kappa.study import NUMERIC_LEVELS, Level
from kappa.tally import Crowd, Tally, tally

MOST_CODED_VALUES = 200


@dataclass(frozen=True, eq=False)
class Shape:
    sample: Sample
    weights: Any = None  # the caller's own matrix

    @property
    def level(self) -> Level:
        return self.sample.scale.level

    @property
    def has_ratings(self) -> bool:
        """Whether more is known than two reported shares."""
        return not isinstance(self.sample.data, Shares)

    @property
    def is_pair(self) -> bool:
        return len(self.sample.raters) == 2 and all(self.sample.raters)

    @property
    def is_measured(self) -> bool:
        return self.level == "continuous"

    @property
    def is_coded(self) -> bool:
        """Whether an exact match means something, so that the kappas apply."""
        is_fine = (
            self.level in NUMERIC_LEVELS and len(self.sample.scale.categories) > MOST_CODED_VALUES
        )
        return not (self.is_measured or is_fine)

    @property
    def is_ordered(self) -> bool:
        return self.sample.scale.is_ordered

    @property
    def has_rater_columns(self) -> bool:
        return isinstance(self.sample.data, Ratings) and all(self.sample.raters)

    @property
    def compares_raters(self) -> bool:
        return self.has_rater_columns and 2 < len(self.sample.raters) <= MOST_COMPARED_RATERS

    @cached_property
    def has_gaps(self) -> bool:
        if self.is_pair:
            return False  # Only complete pairs count.
        named = len(self.sample.raters) if all(self.sample.raters) else 0
        return not self.votes.is_complete or self.votes.votes.totals[0] < named

    @cached_property
    def values(self) -> Floats:
        """Each category's number; empty unless they are ordered numbers."""
        data, numbers = self.sample.data, None
        if self.is_ordered:
            numbers = (
                data.values
                if isinstance(data, Ratings)
                else numbers_of(self.sample.scale.categories)
            )
        return np.empty(0) if numbers is None else numbers

    @property
    def has_values(self) -> bool:
        return len(self.values) > 0

    @property
    def has_variances(self) -> bool:
        return not isinstance(self.sample.data, Counts) and self.votes.n > 1

    @cached_property
    def complete_items(self) -> int:
        if not isinstance(self.sample.data, Ratings):
            return 0
        return int(self.ratings.repeats[(self.ratings.codes != MISSING).all(axis=1)].sum())

    @property
    def ratings(self) -> Ratings:
        data = self.sample.data
        return data.ratings() if isinstance(data, Table) else cast(Ratings, data)

    @cached_property
    def table(self) -> Table:
        data = self.sample.data
        return data if isinstance(data, Table) else self.ratings.table()

    @cached_property
    def votes(self) -> Tally:
        """An item with one rating counts only towards the shares of Fleiss's and Gwet's chance."""
        return tally(self.sample.data)

    @cached_property
    def paired_votes(self) -> Tally:
        return self.votes.with_at_least(2)

    @cached_property
    def variances(self) -> Anova | Fit:
        data = self.sample.data
        is_named = all(self.sample.raters)
        return variances(data if isinstance(data, Crowd) else self.ratings, is_named)

    @cached_property
    def measurements(self) -> Floats:
        """Items × raters, with NaN for a gap."""
        values = np.append(self.values, np.nan)[self.ratings.codes]
        return (
            values
            if self.ratings.frequency is None
            else np.repeat(values, self.ratings.frequency, axis=0)
        )
