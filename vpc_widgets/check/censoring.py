"""Values beyond a limit of quantification. Feed the results to `percentiles` and `fractions`."""

from dataclasses import dataclass

import numpy as np

from vpc_widgets.arguments import Flags, Floats

BELOW, ABOVE = "below the LLOQ", "above the ULOQ"


@dataclass(frozen=True, eq=False)
class Limits:
    """Each limit is absent, one number, or one for each observation."""

    lloq: float | Floats | None = None
    uloq: float | Floats | None = None

    def beyond(self, values: Floats) -> dict[str, Flags]:
        """For each limit that there is, which of (…, observations) lie strictly beyond it."""
        sides = {}
        if self.lloq is not None:
            sides[BELOW] = values < self.lloq
        if self.uloq is not None:
            sides[ABOVE] = values > self.uloq
        return sides


def ranked(values: Floats, beyond: dict[str, Flags]) -> Floats:
    """Censored values keep their rank, lowest or highest, but lose their size."""
    for side, flags in beyond.items():
        values = np.where(flags, -np.inf if side == BELOW else np.inf, values)
    return values


def truncated(values: Floats, beyond: dict[str, Flags]) -> Floats:
    """Censored values leave the data. Fair only if done to observations and simulations alike."""
    for flags in beyond.values():
        values = np.where(flags, np.nan, values)
    return values
