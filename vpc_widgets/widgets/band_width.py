"""Lesson 01: what replicates, subjects and the level each do to a band."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from vpc_widgets import text
from vpc_widgets.arguments import Floats
from vpc_widgets.charts import styles
from vpc_widgets.charts.axis import Axis
from vpc_widgets.charts.chart import Band, Chart, curve_strips, upright
from vpc_widgets.charts.vpc import selected_bin
from vpc_widgets.check.comparison import QUANTILES, Comparison
from vpc_widgets.check.summaries import percentiles
from vpc_widgets.widgets.parts import controls, plots, sentences, study
from vpc_widgets.widgets.parts.scene import Scene
from vpc_widgets.widgets.parts.widget import Widget

COUNTS = (10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
BIN, MEDIAN = study.TIMES.index(12), 1
REPLICATE_AXIS = Axis("Replicates", 9, 1100, log=True, ticks=(10, 100, 1000))


class BandWidth(Widget):
    title = "What sets a band's width?"
    replicates = controls.Steps("Replicates", 100, {count: f"{count:,}" for count in COUNTS})
    subjects = controls.subject_count(60, high=240)
    level = controls.Count("Interval level (%)", 90, 50, 99)
    seed = controls.study_seed()
    presets = {
        "10× the replicates": {"replicates": 1000},
        "4× the subjects": {"subjects": 240},
        "99% level": {"level": 99},
    }

    def comparison(self) -> Comparison:
        design = study.design(self.subjects)
        observed = study.observations(study.MODEL, design, self.seed)
        summaries = percentiles(observed, study.bins(design), QUANTILES)
        return _from_first(self.replicates, self.subjects, self.level, summaries)

    def draw(self) -> Scene:
        comparison, y = self.comparison(), plots.concentration()
        overall = plots.vpc(comparison, y).adding(behind=[selected_bin(comparison.bins, BIN, plots.TIME, y)])
        ends = _ends_by_count(self.subjects, self.level)
        zoomed = Axis("Median at 12 h (mg/L)", 2.2, 4.6)
        settling = Chart(
            "The median's band at 12 h",
            REPLICATE_AXIS,
            zoomed,
            [
                Band(styles.MEDIAN_BAND.named(""), COUNTS, *ends.T),
                upright(styles.GUIDE.named("Replicates in use"), self.replicates, zoomed),
            ],
            curve_strips(
                REPLICATE_AXIS,
                lambda count: f"{count:,.0f} replicates\n{text.span(*ends[COUNTS.index(int(count))])} mg/L",
                COUNTS,
            ),
        )
        lower, upper = ends[COUNTS.index(self.replicates)]
        widths = np.ptp(ends, axis=1)
        few, many = widths[: COUNTS.index(100)], widths[COUNTS.index(200) :]
        return Scene(
            [replace(overall, weight=1.6), settling],
            f"At 12 h the median's {self.level}% band is {text.span(lower, upper)} mg/L: "
            f"{sentences.mg(upper - lower, 2)} wide.",
            f"With 10 to 70 replicates its width takes values over {text.span(few.min(), few.max(), 2)} "
            f"mg/L; with 200 to 1,000, over {text.span(many.min(), many.max(), 2)}.",
        )


def _from_first(replicates: int, subjects: int, level: int, observed: Floats) -> Comparison:
    design = study.design(subjects)
    bins = study.bins(design)
    simulated = study.replicate_percentiles(study.MODEL, design, bins, QUANTILES)
    return Comparison.of(observed, simulated[:replicates], bins, interval=level / 100)


@lru_cache(maxsize=4)
def _ends_by_count(subjects: int, level: int) -> Floats:
    """The lower and upper end of one band, for each number of replicates."""
    bands = (_from_first(count, subjects, level, np.empty(0)) for count in COUNTS)
    return np.array([(band.sim_lower[BIN, MEDIAN], band.sim_upper[BIN, MEDIAN]) for band in bands])
