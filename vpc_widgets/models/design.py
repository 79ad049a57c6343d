"""A study design: who is dosed with what, and who is sampled when."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vpc_widgets import arguments
from vpc_widgets.arguments import Flags, Floats, Integers

MAX_SUBJECTS = 100_000


@dataclass(frozen=True, eq=False)
class Design:
    subject: Integers  # for each sample, its subject's position from 0
    time: Floats  # for each sample
    dose_amount: Floats  # subjects × doses, padded with zeros
    dose_time: Floats  # subjects × doses
    covariates: Mapping[str, NDArray[Any]] = field(default_factory=dict)  # one value for each subject
    not_yet: Flags | None = None  # samples × doses: given at the sample's own time, but after it

    @property
    def subjects(self) -> int:
        return len(self.dose_amount)

    @classmethod
    def regular(
        cls,
        subjects: int,
        dose: ArrayLike,
        times: ArrayLike,
        dose_times: ArrayLike = 0.0,
        covariates: Mapping[str, ArrayLike] | None = None,
    ) -> Self:
        """Everyone is sampled at `times`. `dose` and each covariate: one value, or one for each subject."""
        subjects = arguments.whole("subjects", subjects, 1, MAX_SUBJECTS)
        times = arguments.finite_array("times", times).ravel()
        dose_times = arguments.finite_array("dose_times", dose_times).ravel()
        amounts = _for_each_subject("dose", arguments.finite_array("dose", dose), subjects)
        if amounts.min() < 0:
            raise ValueError(f"dose={amounts.min():g} is negative. Give an amount of 0 or more.")
        if not times.size:
            raise ValueError("times=[] is empty. Give at least one sampling time.")
        return cls(
            subject=np.repeat(np.arange(subjects), times.size),
            time=np.tile(times, subjects),
            dose_amount=np.outer(amounts, np.ones(dose_times.size)),
            dose_time=np.tile(dose_times, (subjects, 1)),
            covariates={name: _for_each_subject(name, v, subjects) for name, v in (covariates or {}).items()},
        )


def _for_each_subject(name: str, values: ArrayLike, subjects: int) -> NDArray[Any]:
    array = np.ravel(values)
    if array.size not in (1, subjects):
        raise ValueError(
            f"{name} has {array.size} values. Give one, or one for each of the {subjects} subjects."
        )
    return np.broadcast_to(array, subjects)
