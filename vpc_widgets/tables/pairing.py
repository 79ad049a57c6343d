"""Pairing the rows of an observed table with those of a simulated one."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from vpc_widgets.arguments import Flags, Floats, Integers
from vpc_widgets.tables import records
from vpc_widgets.tables.columns import find_columns, named
from vpc_widgets.tables.matching import NOT_MEASURED, NOT_WANTED, SAMPLE, Rows, match
from vpc_widgets.tables.paired import Paired, Source
from vpc_widgets.tables.replicates import Grid, arrange
from vpc_widgets.tables.table import Table, identity, parse_numbers
from vpc_widgets.tables.values import Measurements, category_codes, measurements

SAME_DESIGN = "Simulate the observed design: the same subjects, times and endpoints."


@dataclass(frozen=True, eq=False)
class _Side:
    """The observed rows, or the rows of the first replicate."""

    source: Source
    rows: Integers
    event: Flags
    missing: Flags  # MDV is set
    other_endpoint: Flags

    @property
    def kind(self) -> Integers:
        return np.where(
            self.event | self.other_endpoint, NOT_WANTED, np.where(self.missing, NOT_MEASURED, SAMPLE)
        )


def pair(
    observed: Table,
    simulated: Table,
    x: str | None = None,
    y: str | None = None,
    id: str | None = None,
    pred: str | None = None,
    replicate: str | None = None,
    endpoint: object = None,
    categorical: bool = False,
) -> Paired:
    """By subject, time and endpoint, then PRED, then order. `categorical` lets the outcome be text."""
    for table in (observed, simulated):
        if not len(table):
            raise ValueError(f"{table.name} has no rows. Give a table with one row for each sample.")
    own_columns, other_columns = find_columns(observed, simulated, x, y, id, pred, replicate)
    own = _observed_side(Source(observed, own_columns))
    other, grid = _simulated_side(Source(simulated, other_columns), observed)
    own, other, several, chosen = _choose_endpoint(own, other, endpoint)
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
    _refuse_extra_samples(other, places, grid_values, observed)
    places = places[keep]
    measured = ~missing[keep] & ~np.isnan(values.values)
    in_order = np.array_equal(places, np.arange(grid.width))
    simulations = grid_values if in_order else grid_values.take(places, axis=1)
    left_out = {
        records.COMMENTED: len(observed) - own.rows.size + observed.comment_lines,
        records.DOSES: int(event.sum()),
        records.OTHER_ENDPOINT: int(other_endpoint.sum()),
    }
    was_simulated = _was_simulated(other, grid, places, simulations, measured)
    paired = Paired(
        own.source, other.source, grid, rows, places, values, measured, simulations, was_simulated,
        left_out, several, chosen, category_names,
    )  # fmt: skip
    paired.refuse_other_doses()
    return paired


def _observed_side(source: Source) -> _Side:
    table = source.table
    rows = np.flatnonzero(~records.commented(table))
    event, missing = records.events(table, source.columns.y), records.not_measured(table)
    return _Side(source, rows, event[rows], missing[rows], np.zeros(rows.size, bool))


def _simulated_side(source: Source, observed: Table) -> tuple[_Side, Grid]:
    table, replicate = source.table, source.columns.replicate
    events = records.events(table, source.columns.y)
    grid = arrange(table, source.columns, events)
    if grid.replicates == 1:
        if len(observed) >= 1.5 * len(table):
            raise ValueError(
                f"The tables look swapped: {table.name}, given as simulated, holds one replicate and is "
                f"shorter than {observed.name}. Give the observed table first and the simulated one second."
            )
        cause = f"{replicate} has one value" if replicate else "no column such as REP, and no exact repeats"
        raise ValueError(
            f"{table.name} holds only one replicate ({cause}). A VPC needs many, usually 1,000: "
            "simulate more, or name the column that numbers them with replicate=."
        )
    rows, missing = grid.row(0, np.arange(grid.width)), records.not_measured(table)
    # A model may set MDV on its own low values; only a row that is always set aside counts.
    always_missing = grid.of(missing).all(axis=0) if missing.any() else missing[rows]
    return _Side(source, rows, events[rows], np.asarray(always_missing), np.zeros(grid.width, bool)), grid


def _choose_endpoint(
    own: _Side, other: _Side, endpoint: object
) -> tuple[_Side, _Side, str | None, str | None]:
    """Also gives the column of the endpoints if several remain, and the name of a chosen one."""
    found = [records.endpoint_column(s.source.table, s.rows[s.kind == SAMPLE]) for s in (own, other)]
    column, values = found[0] if found[0][0] else found[1]
    if endpoint is None:
        return own, other, column if len(values) > 1 else None, None
    if column is None or identity(endpoint) not in values:
        raise records.unknown_endpoint(endpoint, column, values)

    def narrowed(side: _Side) -> _Side:
        if not (name := named(side.source.table, column)):
            return side
        return replace(
            side, other_endpoint=records.other_endpoints(side.source.table, name, side.rows, endpoint)
        )

    return narrowed(own), narrowed(other), None, f"{column}={identity(endpoint)}"


def _rows(own: _Side, other: _Side) -> Rows:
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

    def numbers(side: _Side, name: str | None) -> Floats:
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


def _drawn(values: Floats) -> Flags:
    """Which columns were really simulated: a placeholder is the same in every replicate."""
    return (values != values[0]).any(axis=0) & np.isfinite(values).all(axis=0)


def _refuse_extra_samples(other: _Side, places: Integers, grid_values: Floats, observed: Table) -> None:
    extra = other.kind == SAMPLE
    extra[places[places >= 0]] = False
    extra[extra] = _drawn(grid_values[:, extra])
    if extra.any():
        raise ValueError(
            f"The tables do not pair: {other.source.sample(other.rows[extra].min())} is simulated, but is "
            f"not in {observed.name}. {SAME_DESIGN} Keep missing and censored samples in both tables."
        )


def _was_simulated(other: _Side, grid: Grid, places: Integers, simulations: Floats, measured: Flags) -> Flags:
    """Refuses values that are not finite, and replicates that are all the same."""
    table, y = other.source.table, other.source.columns.y
    present = (places >= 0) & ~other.event[places]
    doubtful = present & (other.missing[places] | ~measured)
    present[doubtful] = _drawn(simulations[:, doubtful])
    with np.errstate(invalid="ignore", over="ignore"):
        faulty = present & ~np.isfinite(simulations.sum(axis=0))
    if faulty.any():
        sample = faulty.argmax()
        replicate = int(np.isfinite(simulations[:, sample]).argmin())
        raise ValueError(
            f"The simulated {y} is {simulations[replicate, sample]} at "
            f"{other.source.sample(grid.row(replicate, places[sample]))}. Every simulated value must be "
            "finite: check the model, or remove that replicate."
        )
    first = simulations[0, present]
    if first.size and all(np.array_equal(replicate[present], first) for replicate in simulations):
        raise ValueError(
            f"Column {y} of {table.name} is the same in every replicate, so it holds predictions or a copy "
            "of the observations. Name the simulated values with y=, and simulate with variability."
        )
    return present
