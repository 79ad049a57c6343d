"""Pairing the rows of an observed table with those of a simulated one."""

from typing import Any

import numpy as np
import pandas as pd

from vpc_widgets.arguments import Floats, Integers
from vpc_widgets.tables import records
from vpc_widgets.tables.columns import find_columns, named
from vpc_widgets.tables.drawn import refuse_extra_samples, simulated_samples
from vpc_widgets.tables.grid import Grid
from vpc_widgets.tables.matching import SAMPLE, Rows, match
from vpc_widgets.tables.paired import Paired, Source
from vpc_widgets.tables.sides import Side, choose_endpoint, observed_side, simulated_side
from vpc_widgets.tables.table import Table, identity, parse_numbers
from vpc_widgets.tables.values import Measurements, category_codes, measurements


def pair(
    observed: Table,
    simulated: Table,
    endpoint: object = None,
    categorical: bool = False,
    **names: Any,
) -> Paired:
    """By subject, time and endpoint, then PRED, then order.

    `names` are any of x, y, id, pred and replicate. `categorical` lets the outcome be text.
    """
    for table in (observed, simulated):
        if not len(table):
            raise ValueError(f"{table.name} has no rows. Give a table with one row for each sample.")
    own_columns, other_columns = find_columns(observed, simulated, **names)
    own = observed_side(Source(observed, own_columns))
    other, grid = simulated_side(Source(simulated, other_columns), observed)
    own, other, several, chosen = choose_endpoint(own, other, endpoint)
    places = match(_rows(own, other))

    # What one table says of a row also holds for its partner, if that table does not say.
    found = places >= 0
    event = own.event | (found & other.event[places] & (named(observed, "evid") is None))
    other_endpoint = ~event & (own.other_endpoint | (found & other.other_endpoint[places]))
    missing = own.missing | (found & other.missing[places] & (named(observed, "mdv") is None))
    keep = np.flatnonzero(~event & ~other_endpoint)
    keep = keep[np.argsort(places[keep], kind="stable")]  # in the grid's order, which can spare a copy of it
    rows = own.rows[keep]

    values, grid_values, category_names = _outcome(own.source, other.source, rows, grid, categorical)
    refuse_extra_samples(other, places, grid_values, observed)
    places = places[keep]
    measured = ~missing[keep] & ~np.isnan(values.values)
    in_order = np.array_equal(places, np.arange(grid.width))
    simulations = grid_values if in_order else grid_values.take(places, axis=1)
    left_out = {
        records.COMMENTED: len(observed) - own.rows.size + observed.comment_lines,
        records.DOSES: int(event.sum()),
        records.OTHER_ENDPOINT: int(other_endpoint.sum()),
    }
    was_simulated = simulated_samples(other, grid, places, simulations, measured)
    paired = Paired(
        own.source, other.source, grid, rows, places, values, measured, simulations, was_simulated,
        left_out, several, chosen, category_names,
    )  # fmt: skip
    paired.refuse_other_doses()
    return paired


def _rows(own: Side, other: Side) -> Rows:
    sides = (own, other)
    subject = np.zeros(own.rows.size + other.rows.size, int)
    endpoint, endpoints = records.endpoint_column(own.source.table, own.rows[~own.event])
    shared = [named(side.source.table, endpoint) if endpoint and endpoints[1:] else None for side in sides]
    for names in ([side.source.columns.id for side in sides], shared):
        if names[0] and names[1]:
            cells = [
                s.source.table.column(name or "").iloc[s.rows] for s, name in zip(sides, names, strict=True)
            ]
            codes = _shared_codes(*cells)
            subject = subject * (codes.max() + 1) + codes

    def numbers(side: Side, name: str | None) -> Floats:
        return parse_numbers(side.source.table.column(name or "").iloc[side.rows])[0]

    times = [numbers(side, side.source.columns.time) for side in sides]
    for side, time in zip(sides, times, strict=True):
        if (unknown := ~np.isfinite(time) & (side.kind == SAMPLE)).any():
            table, name, row = side.source.table, side.source.columns.time or "", side.rows[unknown.argmax()]
            table.numbers(name, np.array([row]))
            raise ValueError(
                f"{table.where(row)}: a sample has no finite {name}. Fill it in, or remove the row."
            )
    both_predict = own.source.columns.pred and other.source.columns.pred
    pred = np.concatenate([numbers(s, s.source.columns.pred) for s in sides]) if both_predict else None
    kind, position = np.concatenate([own.kind, other.kind]), np.concatenate([own.rows, other.rows])
    return Rows(own.rows.size, subject, np.concatenate(times), kind, pred, position)


def _shared_codes(own: "pd.Series[Any]", other: "pd.Series[Any]") -> Integers:
    if own.dtype.kind in "iuf" and other.dtype.kind in "iuf":
        return pd.factorize(np.concatenate([own.to_numpy(), other.to_numpy()]), use_na_sentinel=False)[0]
    codes, cells = pd.factorize(pd.concat([own, other]), use_na_sentinel=False)
    return pd.factorize(np.array([identity(cell) for cell in cells.tolist()], object))[0][codes]


def _outcome(
    own: Source, other: Source, rows: Integers, grid: Grid, categorical: bool
) -> tuple[Measurements, Floats, tuple[str, ...]]:
    cells = own.table.column(own.columns.y).iloc[rows], other.table.column(other.columns.y)
    if categorical and not all(column.dtype.kind in "iufb" for column in cells):
        (values, simulated), names = category_codes(*cells)
        return Measurements(values, np.zeros(rows.size, int), values * np.nan), grid.of(simulated), names
    return measurements(own.table, own.columns.y, rows), grid.of(other.table.numbers(other.columns.y)), ()
