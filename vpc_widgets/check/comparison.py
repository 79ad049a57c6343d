"""Observed summaries beside the range that the replicates give: one panel of a VPC."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from vpc_widgets import text
from vpc_widgets.arguments import Floats
from vpc_widgets.check.bins import Bins
from vpc_widgets.check.summaries import sorted_interval

QUANTILES = (0.05, 0.5, 0.95)
INTERVAL = 0.9


@dataclass(frozen=True, eq=False)
class Comparison:
    """Every array is bins × summaries. Worked examples, which have no raw data, fill these directly."""

    bins: Bins
    quantiles: tuple[float, ...]
    observed: Floats
    sim_lower: Floats
    sim_median: Floats
    sim_upper: Floats
    interval: float
    replicates: int
    categories: tuple[str, ...] = ()  # in place of `quantiles`, where the summaries are fractions

    @classmethod
    def of(
        cls,
        observed: Floats,
        simulated: Floats,
        bins: Bins,
        quantiles: tuple[float, ...] = QUANTILES,
        interval: float = INTERVAL,
        convention: str = "r",
        categories: tuple[str, ...] = (),
    ) -> Self:
        """From the summaries of the observations and of each replicate, which need not be paired."""
        ordered = np.moveaxis(simulated, 0, -1).copy()
        ordered.sort()
        lower, median, upper = np.moveaxis(sorted_interval(ordered, interval, convention), -1, 0)
        quantiles = () if categories else quantiles
        return cls(bins, quantiles, observed, lower, median, upper, interval, len(simulated), categories)

    def only(self, summary: int) -> Self:
        kept = slice(summary, summary + 1)
        arrays = {
            name: getattr(self, name)[:, kept]
            for name in ("observed", "sim_lower", "sim_median", "sim_upper")
        }
        return replace(self, quantiles=self.quantiles[kept], categories=self.categories[kept], **arrays)

    @property
    def names(self) -> list[str]:
        if self.categories:
            return [f"fraction {category}" for category in self.categories]
        return [text.percentile_name(quantile) for quantile in self.quantiles]

    @cached_property
    def departure(self) -> Floats:
        """The signed distance beyond the interval; 0 inside it or on its end, NaN if either is hidden."""
        distance = self.observed - np.clip(self.observed, self.sim_lower, self.sim_upper)
        # Rounding in the interpolation must not turn a value on the end into a crossing.
        return np.where(np.abs(distance) <= 1e-12 * np.abs(self.observed), 0.0, distance)

    @property
    def compared(self) -> int:
        return int(np.isfinite(self.departure).sum())

    @property
    def outside(self) -> int:
        return int((np.abs(self.departure) > 0).sum())
