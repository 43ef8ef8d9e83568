"""Counts in a DataFrame: matched by their names, without margins. Nothing here imports pandas."""

from collections.abc import Hashable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from kappa.labels import declared_order, encode

Listed = Sequence[Hashable] | None
Named = tuple[ArrayLike, Listed, bool]  # the counts, their categories, and whether in order


def table_by_name(frame: Any, categories: Listed, ordered: bool) -> Named:
    """Squared up. `categories` reorders the frame's own names, or else replaces them."""
    frame = _inner_cells(frame)
    rows, columns = list(frame.index), list(frame.columns)
    is_unlabelled = rows == list(range(len(rows))) or not set(rows) & set(columns)
    if (is_unlabelled and frame.index.name is None) or _are_new(categories, rows + columns):
        return frame.to_numpy(), categories, ordered
    if categories is None and rows == columns:
        return frame.to_numpy(), rows, _have_an_order(frame.index)
    if categories is None:
        _, categories, ordered = encode([rows + columns])
    squared = frame.reindex(index=categories, columns=categories, fill_value=0)
    return squared.to_numpy(), categories, ordered


def votes_by_name(frame: Any, categories: Listed, ordered: bool) -> Named:
    """Likewise, for items × categories."""
    frame = _inner_cells(frame)
    if categories is None:
        return frame.to_numpy(), list(frame.columns), ordered and _have_an_order(frame.columns)
    if not _are_new(categories, list(frame.columns)):
        frame = frame.reindex(columns=categories, fill_value=0)
    return frame.to_numpy(), categories, ordered


def _inner_cells(frame: Any) -> Any:
    """Without the margins that pandas adds, and without its line of missing ratings."""
    if min(frame.shape) > 1 and frame.index[-1] == frame.columns[-1]:
        cells, name = frame.to_numpy(), frame.index[-1]
        add_up = all((side[:-1].sum(axis=0) == side[-1]).all() for side in (cells, cells.T))
        if name in ("All", "Total") or (isinstance(name, str) and min(frame.shape) > 2 and add_up):
            frame = frame.iloc[:-1, :-1]
    return frame.loc[frame.index.to_flat_index().notna(), frame.columns.to_flat_index().notna()]


def _are_new(categories: Listed, names: Sequence[Hashable]) -> bool:
    return categories is not None and not set(names) <= set(categories)


def _have_an_order(names: Any) -> bool:
    """pandas sorts words by the alphabet, which is no order to weight by."""
    _, in_order, are_numbers = encode([list(names)])
    return are_numbers or declared_order([names]) is not None or tuple(names) != in_order


def is_crosstab(frame: Any) -> bool:
    if (
        not (hasattr(frame, "columns") and hasattr(frame, "iloc"))
        or len(frame) > len(frame.columns) + 1
    ):
        return False
    rows, columns = set(frame.index), set(frame.columns)
    is_named = frame.index.name is not None and frame.columns.name is not None
    return is_named and bool(rows & columns)
