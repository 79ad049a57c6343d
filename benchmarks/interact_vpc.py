"""The usual way to put a slider on a VPC: interact, pandas and matplotlib. slider.py runs it as a cell.

To be fair to it, the predictions and random draws are made once, and only the percentiles are drawn.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from ipywidgets import interact

SUBJECTS, REPLICATES = 75, 1000
TIMES = np.array([0.5, 1, 2, 4, 6, 8, 12, 24])
QUANTILES = [0.05, 0.5, 0.95]
rng = np.random.default_rng(1)


def draw(replicates):
    rows = pd.MultiIndex.from_product(
        [range(replicates), range(SUBJECTS), TIMES], names=["replicate", "id", "time"]
    ).to_frame(index=False)
    typical = np.array([1.2, 4.0, 30.0])
    individual = typical * rng.lognormal(0, 0.25, (replicates * SUBJECTS, 3))
    ka, clearance, volume = individual.repeat(TIMES.size, axis=0).T
    ke = clearance / volume
    rows["f"] = 300 * ka / (volume * (ka - ke)) * (np.exp(-ke * rows.time) - np.exp(-ka * rows.time))
    rows["z"] = rng.standard_normal(len(rows))
    return rows


def measure(rows, additive, proportional):
    return rows.f + np.sqrt(additive**2 + (proportional * rows.f) ** 2) * rows.z


study, simulated = draw(1), draw(REPLICATES)
observed = measure(study, 0.3, 0.15).groupby(study.time).quantile(QUANTILES).unstack()


@interact(additive=(0.0, 2.0, 0.01))
def vpc(additive=0.3):
    values = measure(simulated, additive, 0.15)
    percentiles = values.groupby([simulated.replicate, simulated.time]).quantile(QUANTILES).unstack()
    bands = percentiles.groupby("time").quantile([0.05, 0.95]).unstack()
    _, axes = plt.subplots(figsize=(7, 4))
    for quantile in QUANTILES:
        axes.fill_between(TIMES, bands[quantile, 0.05], bands[quantile, 0.95], alpha=0.3)
        axes.plot(TIMES, observed[quantile], "o-")
    axes.set(xlabel="Time (h)", ylabel="Concentration (mg/L)")
    plt.show()
