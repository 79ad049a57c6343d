"""Arranging a simulated table as replicates × rows, so that each column of the grid is one sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vpc_widgets.arguments import Flags, Integers
from vpc_widgets.tables.columns import ENDPOINTS, Columns, named
from vpc_widgets.tables.table import Table, label, parse_numbers


@dataclass(frozen=True, eq=False)
class Grid:
    replicates: int
    width: int
    rows: Integers | None = None  # the table's row at each place; None if the table is in this order already

    def of(self, values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(self.replicates, self.width) if self.rows is None else values.take(self.rows)

    def row(self, replicate: int, places: Any) -> Any:
        return replicate * self.width + places if self.rows is None else self.rows[replicate, places]

    def varies(self, column: "pd.Series[Any]", places: Integers) -> bool:
        """Whether the column differs between replicates at any of `places`."""
        if self.rows is None and _repeats(column, self.width):
            return False
        codes = self.of(_codes(column)[0]).take(places, axis=1)
        return bool((codes != codes[0]).any())


def arrange(table: Table, columns: Columns, events: Flags) -> Grid:
    """Refuses replicates that do not all hold the same samples."""
    keys = [name for name in (columns.id, columns.time, *(named(table, e) for e in ENDPOINTS)) if name]
    if columns.replicate is None:
        return _by_repetition(table, keys)
    replicate = table.column(columns.replicate)
    if (width := _block_length(replicate)) and all(_repeats(table.column(key), width) for key in keys):
        grid = Grid(len(table) // width, width)
        if not events.any() or _repeats(pd.Series(events), width):
            return _ties_by_prediction(grid, table, columns, keys)
    return _ties_by_prediction(_by_sorting(table, columns.replicate, keys, events), table, columns, keys)


def _repeats(column: "pd.Series[Any]", period: int) -> bool:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        values = column.to_numpy().reshape(-1, period)
        # Only the slower comparison takes NaN to equal NaN.
        if column.dtype.kind != "f" or not np.isnan(values[0]).any():
            return bool((values == values[0]).all())
    return bool(column.array[period:].equals(column.array[:-period]))


def _block_length(replicate: "pd.Series[Any]") -> int:
    """The rows in a replicate, if replicates follow one another in blocks of one length; else 0."""
    numeric = isinstance(replicate.dtype, np.dtype) and replicate.dtype.kind in "iuf"
    values = replicate.to_numpy() if numeric else _codes(replicate)[0]
    changes = values[1:] != values[:-1]
    blocks = np.count_nonzero(changes) + 1
    width, rest = divmod(values.size, blocks)
    regular = not rest and changes[width - 1 :: width].all() and np.unique(values[::width]).size == blocks
    return int(width) if regular else 0


def _by_repetition(table: Table, keys: list[str]) -> Grid:
    """With no replicate column, the replicates are the repeats of the whole design."""
    restarts = np.logical_and.reduce([_codes(table.column(key), dense=True)[0] == 0 for key in keys])
    periods = np.flatnonzero(restarts)[1:]
    for period in periods[len(table) % periods == 0].tolist():
        if all(_repeats(table.column(key), period) for key in keys):
            return Grid(len(table) // period, period)
    return Grid(1, len(table))


def _codes(column: "pd.Series[Any]", dense: bool = False) -> tuple[Integers, int]:
    """Equal cells get equal numbers below the bound that is returned. Small integers need no hashing."""
    if not dense and isinstance(column.dtype, np.dtype) and column.dtype.kind == "i" and len(column):
        values = column.to_numpy(np.int64)
        low, high = int(values.min()), int(values.max())
        if high - low < values.size:
            return values - low, high - low + 1
    codes, cells = pd.factorize(column)
    if codes.size and codes.min() < 0:
        codes = np.where(codes < 0, len(cells), codes)
        return (pd.factorize(codes)[0] if dense else codes), len(cells) + 1
    return codes, len(cells)


def _samples(frame: pd.DataFrame) -> tuple[Integers, int]:
    """A number for each distinct row."""
    sample, bound = _codes(frame.iloc[:, 0])
    for index in range(1, frame.shape[1]):
        codes, count = _codes(frame.iloc[:, index])
        sample *= count
        sample += codes
        bound *= count
        if bound > len(frame):
            sample, cells = pd.factorize(sample)
            bound = len(cells)
    return sample, bound


def _frame(table: Table, names: list[str]) -> pd.DataFrame:
    return table.frame.iloc[:, [table.names.index(name) for name in names]]


def _by_sorting(table: Table, replicate_column: str, keys: list[str], events: Flags) -> Grid:
    rows = np.flatnonzero(~events)
    frame = _frame(table, [replicate_column, *keys])
    frame = frame.iloc[rows] if rows.size < len(table) else frame
    place, bound = _codes(frame.iloc[:, 0])
    sizes = np.bincount(place)
    sample, samples = _samples(frame.iloc[:, 1:])
    place *= samples
    place += sample
    shift = len(table).bit_length()
    if (bound * samples).bit_length() + shift < 64:
        # With the row number in the low bits, a plain sort is stable and several times faster than argsort.
        place <<= shift
        place |= rows
        place.sort()
        order = place & (1 << shift) - 1
        place >>= shift
    else:
        by_place = np.argsort(place, kind="stable")
        order, place = rows[by_place], place[by_place]
    sizes = sizes[sizes > 0]
    if sizes.size and (sizes == sizes[0]).all():
        grid = place.reshape(sizes.size, -1)
        grid -= grid[:, :1] // samples * samples
        if (grid == grid[0]).all():
            return Grid(sizes.size, int(sizes[0]), order.reshape(grid.shape))
    raise _uneven(table, frame, sample)


def _ties_by_prediction(grid: Grid, table: Table, columns: Columns, keys: list[str]) -> Grid:
    """Rows that share subject and time may come in another order in each replicate; PRED tells them apart."""
    if columns.pred is None:
        return grid
    first = grid.row(0, np.arange(grid.width))
    sample, _ = _samples(_frame(table, keys).iloc[first])
    tied = np.flatnonzero(np.bincount(sample)[sample] > 1)
    if not tied.size or (grid.rows is None and _repeats(table.column(columns.pred), grid.width)):
        return grid
    tied = tied[np.argsort(sample[tied], kind="stable")]
    rows = grid.of(np.arange(len(table))) if grid.rows is None else grid.rows
    pred = parse_numbers(table.column(columns.pred))[0][rows[:, tied]]
    ties = np.broadcast_to(sample[tied], pred.shape)
    order = np.lexsort((pred, ties))
    ordered = np.take_along_axis(pred, order, axis=1)
    if not np.array_equal(ordered, np.broadcast_to(ordered[0], ordered.shape), equal_nan=True):
        return grid  # PRED was drawn anew for each replicate, so only the order of the rows is a guide
    # The first replicate keeps its order, which breaks the ties that PRED leaves.
    rows[:, tied[order[0]]] = np.take_along_axis(rows[:, tied], order, axis=1)
    return Grid(grid.replicates, grid.width, rows)


def _uneven(table: Table, frame: pd.DataFrame, sample: Integers) -> ValueError:
    """Names the first sample that one replicate has more often than another."""
    if frame.empty:
        return ValueError(
            f"{table.name} holds only dose and event rows. Give a table with simulated samples."
        )
    replicate, names = pd.factorize(frame.iloc[:, 0], use_na_sentinel=False)
    by_replicate = np.split(np.argsort(replicate, kind="stable"), np.cumsum(np.bincount(replicate))[:-1])
    first = np.sort(sample[by_replicate[0]])
    other = next(i for i, rows in enumerate(by_replicate) if not np.array_equal(np.sort(sample[rows]), first))
    counts = [np.bincount(sample[by_replicate[i]], minlength=sample.max() + 1) for i in (0, other)]
    row = int((counts[0] != counts[1])[sample].argmax())
    place = ", ".join(f"{name}={label(frame.iloc[row, i])}" for i, name in enumerate(frame.columns) if i)
    return ValueError(
        f"{table.name}: the replicates differ. For {place}, replicate {label(names[0])} has "
        f"{counts[0][sample[row]]} and replicate {label(names[other])} has {counts[1][sample[row]]} rows. "
        "If the file was cut off, remove the incomplete replicate; otherwise simulate one design throughout."
    )
