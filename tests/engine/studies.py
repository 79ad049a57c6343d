"""Small made-up studies for the engine's tests."""

import numpy as np
import pandas as pd

TIMES = (0.5, 1, 2, 4, 8, 12)
EDGES = [0, 1.5, 6, 12]
VALUES = ["observed", "sim_lower", "sim_median", "sim_upper"]


def study(subjects=24, replicates=30, times=TIMES, seed=0):
    """An observed and a simulated table, in which PRED differs between subjects."""
    rng = np.random.default_rng(seed)
    design = pd.DataFrame({"ID": np.repeat(np.arange(1, subjects + 1), len(times))})
    design["TIME"] = np.tile(np.array(times, float), subjects)
    design["DOSE"] = np.where(design.ID % 2, 100.0, 50.0)
    size = rng.uniform(0.8, 1.2, subjects)[design.ID - 1]
    design["PRED"] = (design.DOSE / 10 * size * np.exp(-0.2 * design.TIME)).round(4)

    def draw(frame):
        return frame.assign(DV=(frame.PRED * rng.lognormal(0, 0.3, len(frame))).round(4))

    copies = pd.concat([design.assign(REP=rep + 1) for rep in range(replicates)], ignore_index=True)
    return draw(design), draw(copies)


def shuffled(frame, seed=1):
    return frame.sample(frac=1, random_state=seed)


def with_doses(frame):
    """A dose row before each subject's samples, at the time of the first, marked as NONMEM does."""
    keys = [name for name in ("REP", "ID") if name in frame]
    doses = frame.groupby(keys).head(1).assign(DV=0.0, EVID=1, MDV=1, AMT=100)
    return (
        pd.concat([doses, frame.assign(EVID=0, MDV=0, AMT=0)])
        .sort_index(kind="stable")
        .reset_index(drop=True)
    )


def without(frame, samples):
    """`frame` less the subjects and times of `samples`."""
    index = pd.MultiIndex.from_frame(frame[["ID", "TIME"]])
    return frame[~index.isin(pd.MultiIndex.from_frame(samples[["ID", "TIME"]]))]


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found.table, expected.table, rtol=1e-9)
    pd.testing.assert_frame_equal(found.censored, expected.censored, rtol=1e-9)
