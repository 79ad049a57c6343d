"""Deciding which observations are censored, and at which limits."""

from dataclasses import dataclass

import numpy as np

from vpc_widgets import text
from vpc_widgets.analysis.options import Options
from vpc_widgets.arguments import Flags, Floats
from vpc_widgets.check.censoring import ABOVE, BELOW, Limits
from vpc_widgets.tables import columns
from vpc_widgets.tables.paired import Paired
from vpc_widgets.tables.values import censoring_flags


@dataclass(frozen=True, eq=False)
class Censoring:
    limits: Limits
    beyond: dict[str, Flags]  # of the observations
    either: Flags
    notes: list[str]


def decide(paired: Paired, options: Options) -> Censoring:
    """A flag, or a cell such as BLQ, makes a sample censored whatever its MDV or its value."""
    side, notes = paired.y.side, []
    if name := _flag_column(paired, options):
        side = np.where(side, side, censoring_flags(paired.column("censored", name, design=False)))
        notes.append(f"Censoring flags come from column {name}.")
    flagged = {BELOW: side > 0, ABOVE: side < 0}
    lloq, lloq_source = _limit(paired, "lloq", options.lloq, flagged[BELOW])
    uloq, uloq_source = _limit(paired, "uloq", options.uloq, flagged[ABOVE])
    if lloq is not None and uloq is not None and np.any(lloq >= uloq):
        raise ValueError(f"lloq ({lloq_source}) is not below uloq ({uloq_source}). Check both limits.")
    limits = Limits(lloq, uloq)
    by_value = limits.beyond(np.where(paired.measured & (side == 0), paired.y.values, np.nan))
    beyond = {which: flags | flagged[which] for which, flags in by_value.items()}
    either = np.zeros(side.size, bool)
    for which, flags in beyond.items():
        either |= flags
        source = lloq_source if which == BELOW else uloq_source
        notes.append(f"Censored {which} ({source}): {text.count(int(flags.sum()), 'observation')}.")
    for argument, limit in (("lloq", lloq), ("uloq", uloq)):
        if limit is None and (unused := columns.named(paired.observed.table, argument)):
            notes.append(f"Column {unused} was not applied; {argument}={unused!r} would censor at it.")
    return Censoring(limits, beyond, either, notes)


def _flag_column(paired: Paired, options: Options) -> str | None:
    if isinstance(options.censored, str):
        return options.censored
    if options.censored is False or options.outcome != "continuous":
        return None
    return columns.usual(paired.observed.table, columns.CENSORED, "censored")


def _limit(
    paired: Paired, argument: str, given: float | str | None, flagged: Flags
) -> tuple[float | Floats | None, str]:
    """The limit, and where it came from."""
    if given is None and flagged.any():
        given = columns.named(paired.observed.table, argument) or _written_limit(paired, argument, flagged)
    if given is None:
        return None, ""
    if not isinstance(given, str):
        return float(given), text.number(given, 6)
    limits = paired.numbers(argument, given, design=False)
    known = np.unique(limits[~np.isnan(limits)])
    # Data sets often give their one limit only on the censored rows, yet it holds for every simulated value.
    if known.size == 1:
        return float(known[0]), f"{text.number(known[0], 6)}, from column {given}"
    if (unknown := np.isnan(limits) & (flagged | paired.measured)).any():
        raise ValueError(
            f"{argument}={given!r} is empty for {paired.sample(unknown)}. "
            "Give every sample its limit: the simulated values are judged against it too."
        )
    return limits, f"column {given}"


def _written_limit(paired: Paired, argument: str, flagged: Flags) -> float:
    """The number in cells such as <0.1, if they agree."""
    written = np.unique(paired.y.limit[flagged & ~np.isnan(paired.y.limit)])
    if written.size == 1:
        return float(written[0])
    cause = "the cells give several limits" if written.size else "its limit is not known"
    held = np.unique(paired.y.values[flagged])
    hint = (
        f" The flagged rows hold {held[0]:g}, which may be it." if held.size == 1 and abs(held[0]) > 0 else ""
    )
    raise ValueError(
        f"{paired.sample(flagged)} is censored, but {cause}. "
        f"Give it with {argument}=, as a number or a column.{hint}"
    )
