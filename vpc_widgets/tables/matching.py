"""Finding, for each observed row, its row in one replicate."""

from dataclasses import dataclass

import numpy as np

from vpc_widgets.arguments import Flags, Floats, Integers

SAMPLE, NOT_MEASURED, NOT_WANTED = range(3)

# NONMEM keeps five significant digits by default, and four decimals in the usual fixed-point format.
ROUNDING = 5.1e-5


@dataclass(frozen=True, eq=False)
class Rows:
    """The observed rows, followed by those of one replicate."""

    observed: int  # how many come from the observed table
    subject: Integers  # one number for each subject and endpoint
    time: Floats
    kind: Integers
    pred: Floats | None
    position: Integers  # in its own table


def close(first: Floats, second: Floats) -> Flags:
    return np.abs(first - second) <= ROUNDING * np.maximum(np.abs(first), 1)


def match(rows: Rows) -> Integers:
    """For each observed row, its partner's place in the replicate, or −1."""
    n = rows.observed
    known = [rows.subject, rows.time, rows.kind, *([] if rows.pred is None else [rows.pred])]
    if all(np.array_equal(values[:n], values[n:]) for values in known):
        return np.arange(n)

    key = _clusters(rows.subject, rows.time)
    clues = [rows.kind, rows.kind == NOT_WANTED, np.zeros_like(key)]
    keys = [3 * key + clue for clue in clues]
    order = np.lexsort((rows.position, *([] if rows.pred is None else [rows.pred]), rows.time))
    if rows.pred is not None:
        by_pred = _clusters(key, rows.pred)
        keys = [3 * by_pred + rows.kind, by_pred, *keys]

    # The most telling key goes first, and groups of equal size before those where a row must be left over.
    partner = np.full(key.size, -1)
    for equal_sizes in (True, False):
        for finer in keys:
            free = order[partner[order] < 0]
            left, right = free[free < n], free[free >= n]
            if left.size and right.size:
                _pair_in_order(partner, finer, left, right, equal_sizes)
    found = partner[:n]
    return np.where((found >= 0) & close(rows.time[:n], rows.time[found]), found - n, -1)


def _clusters(group: Integers, values: Floats) -> Integers:
    """One number for the rows of a group whose values differ by no more than rounding."""
    order = np.lexsort((values, group))
    ordered = values[order]
    starts = (np.diff(group[order]) != 0) | ~close(ordered[1:], ordered[:-1])
    clusters = np.zeros(values.size, int)
    clusters[order[1:]] = np.cumsum(starts)
    return clusters


def _pair_in_order(partner: Integers, key: Integers, left: Integers, right: Integers, equal: bool) -> None:
    """The k-th free row with a key on one side takes the k-th with that key on the other."""
    left, right = (side[np.argsort(key[side], kind="stable")] for side in (left, right))
    own, other = key[left], key[right]
    start, other_start = np.searchsorted(own, own), np.searchsorted(other, own)
    size = np.searchsorted(own, own, side="right") - start
    other_size = np.searchsorted(other, own, side="right") - other_start
    rank = np.arange(own.size) - start
    paired = size == other_size if equal else rank < other_size
    left, right = left[paired], right[(other_start + rank)[paired]]
    partner[left], partner[right] = right, left
