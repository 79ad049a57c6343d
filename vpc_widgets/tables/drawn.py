"""Telling simulated values from placeholders, and refusing simulations that cannot be right."""

import numpy as np

from vpc_widgets.arguments import Flags, Floats, Integers
from vpc_widgets.tables.grid import Grid
from vpc_widgets.tables.matching import SAMPLE
from vpc_widgets.tables.sides import Side
from vpc_widgets.tables.table import Table

SAME_DESIGN = "Simulate the observed design: the same subjects, times and endpoints."


def _drawn(values: Floats) -> Flags:
    """Which columns were really simulated: a placeholder is the same in every replicate."""
    return (values != values[0]).any(axis=0) & np.isfinite(values).all(axis=0)


def refuse_extra_samples(other: Side, places: Integers, grid_values: Floats, observed: Table) -> None:
    extra = other.kind == SAMPLE
    extra[places[places >= 0]] = False
    extra[extra] = _drawn(grid_values[:, extra])
    if extra.any():
        raise ValueError(
            f"The tables do not pair: {other.source.sample(other.rows[extra].min())} is simulated, but is "
            f"not in {observed.name}. {SAME_DESIGN} Keep missing and censored samples in both tables."
        )


def simulated_samples(
    other: Side, grid: Grid, places: Integers, simulations: Floats, measured: Flags
) -> Flags:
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
