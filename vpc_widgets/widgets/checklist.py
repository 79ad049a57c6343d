"""Lesson 06: the four points of a report, applied to one VPC."""

from dataclasses import replace

import numpy as np

from vpc_widgets import text
from vpc_widgets.check.comparison import Comparison
from vpc_widgets.widgets.parts import controls, plots, sentences, study
from vpc_widgets.widgets.parts.scene import Scene
from vpc_widgets.widgets.parts.widget import Widget

POINTS = {1: "1. What is shown", 2: "2. Is it like for like?", 3: "3. What departs", 4: "4. What it supports"}
DESIGN = study.design(60)
CANDIDATE = replace(study.MODEL, typical=study.TYPICAL | {"CL": 3.4})


class Checklist(Widget):
    title = "Four points for a report"
    point = controls.Choice("Point", 1, POINTS)
    axis = controls.axis_scale()
    seed = controls.study_seed(2)
    presets = {"The departures": {"point": 3, "axis": "log"}}

    def comparison(self) -> Comparison:
        return study.compare(study.observations(study.MODEL, DESIGN, self.seed), CANDIDATE, DESIGN)

    def draw(self) -> Scene:
        comparison = self.comparison()
        words = {1: _shown, 2: _like_for_like, 3: _departures, 4: _supports}[self.point](comparison)
        return Scene([plots.vpc(comparison, plots.concentration(self.axis))], *words)


def _shown(comparison: Comparison) -> tuple[str, str]:
    return "Name the summaries, the bins, the strata and the interval.", (
        f"“The observed {text.listed(comparison.names)} are shown in {len(comparison.bins)} bins, one for "
        f"each sampling time, without strata. Each has a pointwise {text.percent(comparison.interval)} "
        f"interval from {comparison.replicates:,} replicates. Parameter uncertainty is not included.”"
    )


def _like_for_like(comparison: Comparison) -> tuple[str, str]:
    return "Confirm the design, the bins and the data handling, and count the data.", (
        f"“The replicates use the study's own {DESIGN.subjects} subjects, dose and sampling times, and the "
        f"same bins. No value was censored or left out. The smallest bin holds {comparison.bins.n.min()} "
        "observations.”"
    )


def _departures(comparison: Comparison) -> tuple[str, str]:
    clauses = []
    for summary, name in enumerate(comparison.names):
        for sign in (1, -1):
            if (bins := np.flatnonzero(np.sign(comparison.departure[:, summary]) == sign)).size:
                places = text.listed(comparison.bins.name(bin) for bin in bins.tolist())
                clauses.append(f"the {name} lies {sentences.side(sign)} its band at {places} h")
    pattern = text.capitalised("; ".join(clauses)) or sentences.tally(comparison)
    return "Give each departure's direction, size and place, and say whether they cluster.", (
        f"“{' '.join(filter(None, [f'{pattern}.', sentences.furthest_finding(comparison)]))}”"
    )


def _supports(comparison: Comparison) -> tuple[str, str]:
    return "Say what the display supports, and stop there.", (
        f"“{sentences.tally_and_chance(comparison)} Neighbouring comparisons are related, so this count is "
        "no test. The display names no cause, and says nothing of other doses or of times after "
        f"{study.TIMES[-1]} h.”"
    )
