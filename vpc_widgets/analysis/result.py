"""What `vpc` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from vpc_widgets import text
from vpc_widgets.analysis.options import Options
from vpc_widgets.arguments import Floats
from vpc_widgets.check import report
from vpc_widgets.check.bins import Bins
from vpc_widgets.check.censoring import ABOVE, BELOW, Limits
from vpc_widgets.check.comparison import Comparison

_SIDES = {BELOW: "below_lloq", ABOVE: "above_uloq"}
_VALUES = ("observed", "sim_lower", "sim_median", "sim_upper", "departure")


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    comparisons: Mapping[str, Comparison]  # by stratum
    beyond_limits: Mapping[str, Comparison]  # the censored fractions, by stratum
    levels: tuple[object, ...]  # the categories of a discrete outcome
    x: Floats  # for each sample; the bins' members point into `x` and `y`
    y: Floats  # as summarised: corrected if asked, and not finite where censored
    x_name: str
    y_name: str
    limits: Limits
    options: Options
    columns: Mapping[str, Mapping[str, str]]  # for each table, the column that played each part
    left_out: Mapping[str, int]  # rows of the observed table, by reason
    handling: Sequence[str]

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row for each stratum, non-empty bin and summary."""
        if self.levels:
            return _long_table(self.comparisons, "category", self.levels)
        return _long_table(self.comparisons, "quantile", self.options.probabilities)

    @cached_property
    def censored(self) -> pd.DataFrame:
        """The same for the fractions beyond the limits; it has no rows if none were compared."""
        if not self.beyond_limits:
            return self.table.iloc[:0].rename(columns={"quantile": "category"})
        sides = next(iter(self.beyond_limits.values())).categories
        return _long_table(self.beyond_limits, "category", [_SIDES[side] for side in sides])

    def report(self) -> str:
        """What was compared, each departure, and how far the conclusion reaches."""
        return report.full(
            self.comparisons, self.beyond_limits, self.handling, self.options.parameter_uncertainty
        )

    def __repr__(self) -> str:
        comparisons = [*self.comparisons.values(), *self.beyond_limits.values()]
        bins = text.count(sum(len(one.bins) for one in self.comparisons.values()), "bin")
        return f"VPC of {self.y_name} against {self.x_name} in {bins}. {report.tally(comparisons)}"


def _long_table(strata: Mapping[str, Comparison], summary: str, names: Sequence[object]) -> pd.DataFrame:
    bins, each = Bins.joined([one.bins for one in strata.values()]), len(names)
    columns = {
        "stratum": np.repeat(np.array(list(strata), object), [one.observed.size for one in strata.values()]),
        "bin_lower": bins.lower.repeat(each),
        "bin_upper": bins.upper.repeat(each),
        "n": bins.n.repeat(each),
        summary: list(names) * len(bins),
        **{name: np.concatenate([getattr(one, name) for one in strata.values()]).ravel() for name in _VALUES},
        "x_median": bins.centre.repeat(each),
    }
    return pd.DataFrame(columns)
