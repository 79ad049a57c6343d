"""The register of what each preset is said to show."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

SEEDS = range(1, 201)


@dataclass(frozen=True)
class Claim:
    widget: type
    preset: str | None  # None is the opening state
    measure: Callable
    mean: tuple[float, float] | None  # the limits of a rate or average; None asks for 90% of the seeds

    @property
    def name(self):
        return f"{self.widget.__name__}-{self.preset or 'opening'}-{self.measure.__name__}"

    def average(self):
        state = self.widget.presets[self.preset] if self.preset else {}
        studies = [{"seed": seed} for seed in SEEDS] if "seed" in self.widget.controls() else [{}]
        return np.mean([self.measure(self.widget(**{**state, **study})) for study in studies])


CLAIMS: list[Claim] = []


def claim(widget, *presets, mean=None):
    def register(measure):
        CLAIMS.extend(Claim(widget, preset, measure, mean) for preset in presets or [None])
        return measure

    return register
