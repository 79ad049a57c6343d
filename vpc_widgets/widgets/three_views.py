"""Lesson 12: one data set in a VPC, against its individual predictions, and as residuals."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from vpc_widgets import text
from vpc_widgets.arguments import Floats
from vpc_widgets.charts import styles
from vpc_widgets.charts.axis import Axis
from vpc_widgets.charts.chart import Chart, Line, Mark, Points, across
from vpc_widgets.check.comparison import Comparison
from vpc_widgets.models.fitting import individual_curves
from vpc_widgets.models.population import Model
from vpc_widgets.widgets.parts import controls, plots, sentences, study
from vpc_widgets.widgets.parts.scene import Scene
from vpc_widgets.widgets.parts.widget import Widget

TIMES = (0.5, 1.5, 4, 8, 12, 18, 24)
DESIGN = study.design(60, TIMES)
X = plots.spread_sideways(DESIGN.time, study.bins(DESIGN)).reshape(DESIGN.subjects, -1)
MISRECORDED = ([6, 22, 41], [2, 3, 1])  # subjects, and which of their samples
FAR = 3.5
SUBJECT = replace(styles.OBSERVED_MEDIAN, label="The subject", shape="cross", size=11)
CHOSEN_BIN = replace(styles.OBSERVATIONS, label="The bin", size=5, opacity=1)


def _model(case: str) -> Model:
    return study.with_variability(1.8 if case == "variability" else 1)


@lru_cache(maxsize=3)
def _data(case: str, seed: int) -> tuple[Floats, Floats, Floats]:
    """Observations, individual predictions and weighted residuals, as subjects × samples."""
    observed = study.observations(study.MODEL, DESIGN, seed).reshape(X.shape).copy()
    if case == "samples":
        observed[MISRECORDED] /= 10
    f = individual_curves(_model(case), study.design(1, TIMES), observed)
    return observed, f, (observed - f) / study.MODEL.error.sd(f)


class ThreeViews(Widget):
    title = "One data set, three views"
    case = controls.Choice(
        "Fault", "none", {"none": "None", "variability": "Variability", "samples": "Samples"}
    )
    subject = controls.Count("Subject", 1, 1, DESIGN.subjects)
    time = controls.time_steps(8, TIMES, "Bin (or click one)")
    seed = controls.study_seed(6)
    presets = {
        "Too much variability": {"case": "variability"},
        "Three slipped decimals": {"case": "samples", "subject": 7},
    }

    def comparison(self) -> Comparison:
        return study.compare(_data(self.case, self.seed)[0].ravel(), _model(self.case), DESIGN)

    def residuals(self) -> Floats:
        return _data(self.case, self.seed)[2]

    def draw(self) -> Scene:
        (observed, f, residuals), comparison = _data(self.case, self.seed), self.comparison()
        subject, bin, y = self.subject - 1, TIMES.index(self.time), plots.concentration(high=18)

        def linked(x: Floats, heights: Floats) -> list[Mark]:
            return [
                plots.cloud(x.ravel(), heights.ravel()),
                Points(CHOSEN_BIN, x[:, bin], heights[:, bin]),
                Points(SUBJECT, x[subject], heights[subject]),
            ]

        vpc = (
            plots.vpc(comparison, y, "VPC", highlight=bin)
            .adding(linked(X, observed)[-1])
            .selecting("time", TIMES)
        )
        identity = Line(styles.RULE, [y.low, y.high], [y.low, y.high])
        against = Chart(
            "Observed against F",
            replace(y, label="Individual prediction F (mg/L)"),
            y,
            [identity, *linked(f, observed)],
        )
        guides = [
            across(style, plots.TIME, at)
            for style, at in ((styles.RULE, 0), (styles.GUIDE, FAR), (styles.GUIDE, -FAR))
        ]
        weighted = Chart(
            "Residuals", plots.TIME, Axis("(Y − F) / SD", -7, 7), [*guides, *linked(X, residuals)], vpc.strips
        )
        far = np.abs(residuals) > FAR
        who = (
            f", in subject{'s' * (int(far.any(axis=1).sum()) > 1)} "
            f"{text.listed(str(i + 1) for i in np.flatnonzero(far.any(axis=1)))}"
            if far.any()
            else ""
        )
        return Scene(
            [vpc, against, weighted],
            f"{sentences.tally(comparison)}. Residuals beyond ±{FAR}: {far.sum()} of {far.size}{who}.",
            f"The residuals' SD is {residuals.std():.2f}. Subject {self.subject}'s largest is "
            f"{text.number(max(residuals[subject], key=abs), 2)}.",
        )
