"""Summaries of one data set, or of every replicate at once, in each bin."""

from collections.abc import Sequence

import numpy as np

from vpc_widgets.arguments import Floats
from vpc_widgets.check.bins import Bins


def sorted_quantiles(ordered: Floats, quantiles: Sequence[float]) -> Floats:
    """Hyndman–Fan type 7 along a sorted last axis: several times faster than `np.quantile`."""
    position = np.asarray(quantiles) * (ordered.shape[-1] - 1)
    below = ordered[..., np.floor(position).astype(int)].astype(float)
    above = ordered[..., np.ceil(position).astype(int)]
    return below + (position % 1) * (above - below)


def percentiles(values: Floats, bins: Bins, quantiles: Sequence[float]) -> Floats:
    """From (…, observations) to (…, bins, quantiles)."""
    summaries = np.empty((*values.shape[:-1], len(bins), len(quantiles)))
    for index, members in enumerate(bins.members):
        inside = values.take(members, axis=-1)
        inside.sort()
        summaries[..., index, :] = sorted_quantiles(inside, quantiles)
    return summaries
