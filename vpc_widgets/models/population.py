"""A population PK model, and its predictions under a design."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vpc_widgets import arguments
from vpc_widgets.arguments import Floats
from vpc_widgets.models.design import Design
from vpc_widgets.models.error import ErrorModel, ResidualError

Typical = float | Callable[[Mapping[str, NDArray[Any]]], ArrayLike]

# Values worked on at a time: few enough for the temporaries to stay in the processor's cache.
BLOCK = 32_768


@dataclass(frozen=True)
class Model:
    """`structure(time, dose, **parameters)` is the curve after one dose; repeated doses add up.

    A `typical` value is a number, or a function of the design's covariates.
    `variability` gives between-subject SDs on the log scale.
    """

    structure: Callable[..., Floats]
    typical: Mapping[str, Typical]
    variability: Mapping[str, float] = field(default_factory=dict)
    error: ErrorModel = field(default_factory=ResidualError)

    def __post_init__(self) -> None:
        try:
            inspect.signature(self.structure).bind("time", "dose", **self.typical)
        except TypeError as fault:
            raise ValueError(
                f"typical has {list(self.typical)}, which the structure cannot take: {fault}. "
                "Name each of its parameters after time and dose."
            ) from None
        for name, value in self.typical.items():
            if not callable(value):
                _positive(name, value)
        for name, sd in self.variability.items():
            arguments.one_of("variability", name, self.typical)
            arguments.standard_deviation(f"variability[{name!r}]", sd)

    def __hash__(self) -> int:
        return hash((self.structure, *self.typical.items(), *self.variability.items(), self.error))

    def population_prediction(self, design: Design) -> Floats:
        """PRED for each sample: the prediction with no between-subject variability."""
        return self.individual_predictions(design, np.zeros((len(self.typical), 1, design.subjects)))[0]

    def individual_predictions(self, design: Design, eta: Floats) -> Floats:
        """F as replicates × samples, from standard normal `eta` as parameters × replicates × subjects."""
        parameters = {
            name: self._typical_values(name, design).astype(eta.dtype)
            * np.exp(float(self.variability.get(name, 0)) * draws)
            for name, draws in zip(self.typical, eta, strict=True)
        }
        predictions = np.zeros((eta.shape[1], design.time.size), eta.dtype)
        for slot, (amounts, dose_times) in enumerate(
            zip(design.dose_amount.T, design.dose_time.T, strict=True)
        ):
            elapsed = (design.time - dose_times[design.subject]).astype(eta.dtype)
            dose = amounts[design.subject].astype(eta.dtype)
            reached = (elapsed >= 0) & (dose > 0)
            if design.not_yet is not None:
                reached &= ~design.not_yet[:, slot]
            samples = slice(None) if reached.all() else np.flatnonzero(reached)
            subject = design.subject[samples]
            step = max(1, BLOCK // max(1, subject.size))
            for start in range(0, len(predictions), step):
                rows = slice(start, start + step)
                own = {name: values[rows].take(subject, axis=1) for name, values in parameters.items()}
                predictions[rows, samples] += _on_arrays(
                    self.structure, elapsed[samples], dose[samples], **own
                )
        return predictions

    def _typical_values(self, name: str, design: Design) -> Floats:
        value = self.typical[name]
        try:
            return _positive(name, _on_arrays(value, design.covariates) if callable(value) else value)
        except KeyError as missing:
            raise ValueError(
                f"typical[{name!r}] needs the covariate {missing}. It must be in the design, and not change "
                f"within a subject. The design has {list(design.covariates)}."
            ) from None


def _on_arrays(function: Callable[..., Any], /, *values: Any, **named: Any) -> Any:
    try:
        return function(*values, **named)
    except (TypeError, ValueError) as fault:
        raise ValueError(
            f"A function of the model failed ({fault}). It is given whole arrays, so use NumPy: "
            "np.exp for math.exp, and np.where for if."
        ) from fault


def _positive(name: str, values: object) -> Floats:
    array = arguments.finite_array(f"typical[{name!r}]", values)
    if array.min() <= 0:
        raise ValueError(f"typical[{name!r}]={array.min():g} is not positive. Give a value above 0.")
    return array
