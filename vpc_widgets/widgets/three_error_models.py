"""Lesson 04: one study, and its VPC under additive, proportional and combined error."""

from dataclasses import replace

from vpc_widgets import text
from vpc_widgets.check.comparison import Comparison
from vpc_widgets.models.population import Model
from vpc_widgets.widgets.parts import controls, plots, sentences, study
from vpc_widgets.widgets.parts.scene import Scene
from vpc_widgets.widgets.parts.widget import Widget

# Subjects differ little, so that residual error makes most of the spread.
ALIKE = replace(study.MODEL, variability=dict.fromkeys(study.VARIABILITY, 0.1))
DESIGN = study.design(120, study.SPACED_TIMES)
NAMES = ("Additive", "Proportional", "Combined")


def _preset(truth: tuple[float, float], additive: float, proportional: float) -> dict[str, float]:
    return {
        "true_additive": truth[0],
        "true_proportional": truth[1],
        "additive": additive,
        "proportional": proportional,
        "combined_additive": truth[0],
        "combined_proportional": truth[1],
    }


class ThreeErrorModels(Widget):
    title = "One study, three error models"
    true_additive = controls.additive_sd(0.6, "Truth:")
    true_proportional = controls.proportional_sd(0.2, "Truth:")
    axis = controls.axis_scale()
    additive = controls.additive_sd(1.2, "Additive:")
    proportional = controls.proportional_sd(0.28, "Proportional:")
    combined_additive = controls.additive_sd(0.6, "Combined:")
    combined_proportional = controls.proportional_sd(0.2, "Combined:")
    seed = controls.study_seed(6)
    row_starts = ("additive",)
    presets = {
        "Truth is proportional": _preset((0, 0.25), additive=1.25, proportional=0.25),
        "Truth is additive": _preset((0.8, 0), additive=0.8, proportional=0.16),
    }

    def candidates(self) -> list[Model]:
        errors = (
            (self.additive, 0),
            (0, self.proportional),
            (self.combined_additive, self.combined_proportional),
        )
        return [study.with_error(additive, proportional, ALIKE) for additive, proportional in errors]

    def comparisons(self) -> list[Comparison]:
        truth = study.with_error(self.true_additive, self.true_proportional, ALIKE)
        observed = study.observations(truth, DESIGN, self.seed)
        return [study.compare(observed, model, DESIGN) for model in self.candidates()]

    def draw(self) -> Scene:
        comparisons, y = self.comparisons(), plots.concentration(self.axis, low=-2.8, high=15)
        observed = sentences.spreads(comparisons[0])[0]
        ratios = [sentences.spreads(comparison)[1] / observed for comparison in comparisons]
        peak, tail = (text.listed(f"{ratio:.1f}" for ratio in place) for place in zip(*ratios, strict=True))
        negative = text.listed(
            text.percent(study.share_negative(model, DESIGN)) for model in self.candidates()
        )
        return Scene(
            [plots.vpc(comparison, y, name) for name, comparison in zip(NAMES, comparisons, strict=True)],
            f"From left to right, the models give {peak} times the observed spread at the peak (2 h), "
            f"and {tail} times in the tail (24 h).",
            f"Spread is the distance from the 5th to the 95th percentile: here {observed[0]:.1f} and "
            f"{observed[1]:.1f} mg/L are observed. Negative simulated values at 24 h: {negative}.",
        )
