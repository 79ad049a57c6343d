"""A simulated study as a long table."""

import numpy as np
import pandas as pd

from vpc_widgets.models.design import Design
from vpc_widgets.models.population import Model
from vpc_widgets.models.simulation import simulate_values
from vpc_widgets.tables.dosing import read_schedule
from vpc_widgets.tables.reading import TableSource, load


def simulate(model: Model, design: Design | TableSource, replicates: int = 1, seed: int = 1) -> pd.DataFrame:
    """One row for each replicate and sample: REP, ID, TIME, DV, PRED and the design's covariates.

    `design` may be a table of doses and samples, as a DataFrame or a path.
    """
    if isinstance(design, Design):
        ids = np.arange(1, design.subjects + 1)
    else:
        design, ids = read_schedule(load(design, "the design"))
    values = simulate_values(model, design, replicates, seed)
    samples = np.tile(np.arange(design.time.size), len(values))
    subject = design.subject[samples]
    columns = {
        "REP": np.repeat(np.arange(1, len(values) + 1), design.time.size),
        "ID": ids.take(subject),
        "TIME": design.time[samples],
        "DV": values.ravel().astype(float),
        "PRED": model.population_prediction(design)[samples],
    }
    if taken := sorted(columns.keys() & design.covariates.keys()):
        raise ValueError(f"design has a covariate named {taken[0]!r}, which the table needs. Rename it.")
    covariates = {name: pd.Series(own).array.take(subject) for name, own in design.covariates.items()}
    return pd.DataFrame({**columns, **covariates}, copy=False)
