"""The two sides of a pairing: the observed rows, and the rows of the first replicate."""

from dataclasses import dataclass, replace

import numpy as np

from vpc_widgets.arguments import Flags, Integers
from vpc_widgets.tables import records
from vpc_widgets.tables.columns import named
from vpc_widgets.tables.grid import Grid
from vpc_widgets.tables.matching import NOT_MEASURED, NOT_WANTED, SAMPLE
from vpc_widgets.tables.paired import Source
from vpc_widgets.tables.replicates import arrange
from vpc_widgets.tables.table import Table, identity


@dataclass(frozen=True, eq=False)
class Side:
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


def observed_side(source: Source) -> Side:
    table = source.table
    rows = np.flatnonzero(~records.commented(table))
    event, missing = records.events(table, source.columns.y), records.not_measured(table)
    return Side(source, rows, event[rows], missing[rows], np.zeros(rows.size, bool))


def simulated_side(source: Source, observed: Table) -> tuple[Side, Grid]:
    table, replicate = source.table, source.columns.replicate
    events = records.events(table, source.columns.y)
    grid = arrange(table, source.columns, events)
    if grid.replicates == 1:
        if len(observed) >= 1.5 * len(table):
            raise ValueError(
                f"The tables look swapped: {table.name}, given as simulated, holds one replicate and is "
                f"shorter than {observed.name}. Give the observed table first and the simulated one second."
            )
        unnumbered = "it has no column such as REP, and is cut off or does not repeat one design"
        cause = f"{replicate} has one value" if replicate else unnumbered
        raise ValueError(
            f"{table.name} holds only one replicate ({cause}). A VPC needs many, usually 1,000: "
            "simulate more, or name the column that numbers them with replicate=."
        )
    rows, missing = grid.first_rows, records.not_measured(table)
    # A model may set MDV on its own low values; only a row that is always set aside counts.
    always_missing = grid.of(missing).all(axis=0) if missing.any() else missing[rows]
    return Side(source, rows, events[rows], np.asarray(always_missing), np.zeros(grid.width, bool)), grid


def choose_endpoint(own: Side, other: Side, endpoint: object) -> tuple[Side, Side, str | None, str | None]:
    """Also gives the column of the endpoints if several remain, and the name of a chosen one."""
    found = [records.endpoint_column(s.source.table, s.rows[s.kind == SAMPLE]) for s in (own, other)]
    column, values = found[0] if found[0][0] else found[1]
    if endpoint is None:
        return own, other, column if len(values) > 1 else None, None
    if column is None or identity(endpoint) not in values:
        raise records.unknown_endpoint(endpoint, column, values)

    def narrowed(side: Side) -> Side:
        if not (name := named(side.source.table, column)):
            return side
        return replace(
            side, other_endpoint=records.other_endpoints(side.source.table, name, side.rows, endpoint)
        )

    return narrowed(own), narrowed(other), None, f"{column}={identity(endpoint)}"
