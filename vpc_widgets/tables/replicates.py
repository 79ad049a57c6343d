"""Arranging a simulated table as replicates × rows, so that each column of the grid is one sample."""

from typing import Any

import numpy as np
import pandas as pd

from vpc_widgets.arguments import Flags, Integers
from vpc_widgets.tables.codes import codes_of, distinct_rows, repeats
from vpc_widgets.tables.columns import ENDPOINTS, Columns, named
from vpc_widgets.tables.grid import Grid
from vpc_widgets.tables.table import Table, label


def arrange(table: Table, columns: Columns, events: Flags) -> Grid:
    """Refuses replicates that do not all hold the same samples."""
    keys = [name for name in (columns.id, columns.time, *(named(table, e) for e in ENDPOINTS)) if name]
    if columns.time and table.column(columns.time).dtype.kind not in "iuf":
        table.numbers(columns.time)  # a text cell is named as such, and not as a difference in design
    if columns.replicate is None:
        return _by_repetition(table, keys)
    width = _block_length(table.column(columns.replicate))
    in_order = bool(width) and all(repeats(table.column(key), width) for key in keys)
    in_order = in_order and (not events.any() or repeats(pd.Series(events), width))

    # Rows that share subject and time may come in another order in each replicate. PRED and MDV tell them
    # apart, unless these change between replicates too; then only their order is a guide.
    clues = [name for name in (columns.pred, named(table, "mdv")) if name]
    if clues and _has_ties(table, columns.replicate, keys, width):
        if in_order and all(repeats(table.column(clue), width) for clue in clues):
            return Grid.in_order(len(table), width)
        for extra in [clues, *([[clue] for clue in clues] if clues[1:] else [])]:
            if grid := _by_keys(table, columns.replicate, [*keys, *extra], events):
                return grid
    if in_order:
        return Grid.in_order(len(table), width)
    if grid := _by_keys(table, columns.replicate, keys, events):
        return grid
    raise _uneven(table, [columns.replicate, *keys], np.flatnonzero(~events))


def _has_ties(table: Table, replicate: str, keys: list[str], width: int) -> bool:
    numbers = table.column(replicate)
    rows = slice(width) if width else np.flatnonzero(numbers.eq(numbers.iloc[0]).fillna(False))
    sample, _ = distinct_rows([table.column(key).iloc[rows] for key in keys])
    return bool(np.unique(sample).size < sample.size)


def _block_length(replicate: "pd.Series[Any]") -> int:
    """The rows in a replicate, if replicates follow in rising order, in blocks of one length; else 0."""
    numeric = isinstance(replicate.dtype, np.dtype) and replicate.dtype.kind in "iuf"
    values = replicate.to_numpy() if numeric else codes_of(replicate)[0]
    changes = values[1:] != values[:-1]
    blocks = np.count_nonzero(changes) + 1
    width, rest = divmod(values.size, blocks)
    regular = (
        not rest
        and changes[width - 1 :: width].all()
        and (values[width::width] > values[:-width:width]).all()
    )
    return int(width) if regular else 0


def _by_repetition(table: Table, keys: list[str]) -> Grid:
    """With no replicate column, the replicates are the repeats of the whole design."""
    sample, _ = distinct_rows([table.column(key) for key in keys])
    periods = np.flatnonzero(sample == sample[0])[1:]
    for period in periods[len(table) % periods == 0].tolist():
        if all(repeats(table.column(key), period) for key in keys):
            return Grid.in_order(len(table), period)
    return Grid.in_order(len(table), len(table))


def _by_keys(table: Table, replicate: str, keys: list[str], events: Flags) -> Grid | None:
    return Grid.placing(
        codes_of(table.column(replicate)), distinct_rows([table.column(key) for key in keys]), events
    )


def _uneven(table: Table, replicate_and_keys: list[str], used: Integers) -> ValueError:
    """Names the first sample that one replicate has more often than another."""
    frame = table.frame.iloc[used, [table.names.index(name) for name in replicate_and_keys]]
    if frame.empty:
        return ValueError(
            f"{table.name} holds only dose and event rows. Give a table with simulated samples."
        )
    sample, _ = distinct_rows([column for _, column in frame.items()][1:])
    replicate, names = pd.factorize(frame.iloc[:, 0], use_na_sentinel=False)
    by_replicate = np.split(np.argsort(replicate, kind="stable"), np.cumsum(np.bincount(replicate))[:-1])
    first = np.sort(sample[by_replicate[0]])
    other = next(i for i, rows in enumerate(by_replicate) if not np.array_equal(np.sort(sample[rows]), first))
    counts = [np.bincount(sample[by_replicate[i]], minlength=sample.max() + 1) for i in (0, other)]
    row = int((counts[0] != counts[1])[sample].argmax())
    place = ", ".join(f"{name}={label(frame.iloc[row, i])}" for i, name in enumerate(frame.columns) if i)
    return ValueError(
        f"{table.where(used[row])}: the replicates differ. For {place}, replicate {label(names[0])} has "
        f"{counts[0][sample[row]]} and replicate {label(names[other])} has {counts[1][sample[row]]} rows. "
        "If the file was cut off, remove the incomplete replicate; otherwise simulate one design throughout."
    )
