"""What a comparison shows, in words. Shared by the report and the sentences under the widgets."""

import math
from dataclasses import dataclass

from vpc_widgets import text
from vpc_widgets.check.comparison import Comparison


@dataclass(frozen=True)
class Units:
    """What follows a number on each axis, with its space."""

    x: str = ""
    y: str = ""


def place(comparison: Comparison, bin: int, units: Units) -> str:
    return comparison.bins.name(bin) + units.x


def reading(comparison: Comparison, bin: int, summary: int, units: Units) -> str:
    """Such as "72 mg/L, 4 mg/L above its interval of 58–68"."""
    observed, lower, upper, departure = (
        float(values[bin, summary])
        for values in (comparison.observed, comparison.sim_lower, comparison.sim_upper, comparison.departure)
    )
    if math.isnan(departure):
        return "hidden by censoring"
    digits = 3
    while departure and text.number(observed, digits) == text.number(observed - departure, digits):
        digits += 1  # or a narrow miss would read as lying on the end
    distance = text.number(abs(departure), 2 if abs(departure) < min(1, abs(observed)) else 3)
    side = f"{distance}{units.y} {'above' if departure > 0 else 'below'}" if departure else "inside"
    return (
        f"{text.number(observed, digits)}{units.y}, {side} its interval of {text.span(lower, upper, digits)}"
    )


def finding(comparison: Comparison, bin: int, summary: int, units: Units) -> str:
    """One sentence with the place, the direction and the size."""
    return (
        f"At {place(comparison, bin, units)} the observed {comparison.names[summary]} is "
        f"{reading(comparison, bin, summary, units)}."
    )
