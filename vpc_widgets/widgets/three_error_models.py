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
DESIGN = study.design(120)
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
    additive = controls.additive_sd(1.35, "Additive model:")
    proportional = controls.proportional_sd(0.3, "Proportional model:")
    combined_additive = controls.additive_sd(0.6, "Combined model:")
    combined_proportional = controls.proportional_sd(0.2, "Combined model:")
    axis = controls.axis_scale()
    seed = controls.study_seed()
    presets = {
        "Truth is proportional": _preset((0, 0.25), additive=1.5, proportional=0.25),
        "Truth is additive": _preset((0.8, 0), additive=0.8, proportional=0.15),
    }

    def candidates(self) -> list[Model]:
        errors = (
            (self.additive, 0),
            (0, self.proportional),
            (self.combined_additive, self.combined_proportional),
        )
        return [study.with_error(*error, ALIKE) for error in errors]

    def comparisons(self) -> list[Comparison]:
        truth = study.with_error(self.true_additive, self.true_proportional, ALIKE)
        observed = study.observations(truth, DESIGN, self.seed)
        return [study.compare(observed, model, DESIGN) for model in self.candidates()]

    def draw(self) -> Scene:
        comparisons, y = self.comparisons(), plots.concentration(self.axis, low=-4, high=18)
        working = []
        for place, bin in (("Peak (2 h)", study.PEAK), ("Tail (24 h)", study.TAIL)):
            spreads = [sentences.spreads(comparison, bin) for comparison in comparisons]
            models = ", ".join(f"{name.lower()} {s[1]:.1f}" for name, s in zip(NAMES, spreads, strict=True))
            working.append(f"{place}, 5th to 95th in mg/L: observed {spreads[0][0]:.1f}; {models}")
        outside = text.listed(
            f"{c.outside} under {name.lower()}" for name, c in zip(NAMES, comparisons, strict=True)
        )
        negative = text.listed(
            text.percent(study.share_negative(model, DESIGN)) for model in self.candidates()
        )
        return Scene(
            [plots.vpc(comparison, y, name) for name, comparison in zip(NAMES, comparisons, strict=True)],
            f"Of 24 observed percentiles, the number outside is {outside} error.",
            f"With a true model, {sentences.by_chance(comparisons[0])}. Negative simulated values at 24 h: "
            f"{negative}.",
            working,
        )
