"""The usual way to put a slider on a VPC: interact, pandas and matplotlib. slider.py runs it as a cell.

It draws what the widget does: bands, observed percentiles, crossings and a legend. To be fair to it, the
predictions and random draws are made once.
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
    _, axes = plt.subplots(figsize=(9, 3.1))
    for quantile in QUANTILES:
        lower, upper, seen = bands[quantile, 0.05], bands[quantile, 0.95], observed[quantile]
        outside = seen[(seen < lower) | (seen > upper)]
        band = axes.fill_between(TIMES, lower, upper, step="mid", alpha=0.3)
        (line,) = axes.plot(TIMES, seen, "o-")
        (rings,) = axes.plot(outside, "ro", markersize=12, fillstyle="none")
    axes.legend([band, line, rings], ["90% band", "Observed", "Outside its band"], loc="upper right")
    axes.set(xlabel="Time (h)", ylabel="Concentration (mg/L)")
    plt.show()
