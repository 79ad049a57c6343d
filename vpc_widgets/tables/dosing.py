"""A design from a table of doses and samples, laid out as a NONMEM data set."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vpc_widgets.arguments import Flags, Floats, Integers
from vpc_widgets.models.design import Design
from vpc_widgets.tables import columns, records
from vpc_widgets.tables.table import Table

MAX_DOSES = 2000  # for one subject
RECORD_COLUMNS = {
    "amt",
    "amount",
    "evid",
    "mdv",
    "addl",
    "ii",
    "rate",
    "ss",
    "cmt",
    "dvid",
    "rep",
    "pred",
    "c",
}


def read_schedule(table: Table) -> tuple[Design, NDArray[Any]]:
    """The design, and each subject's ID.

    Rows with an AMT are doses, and the others samples. With no AMT, DOSE is one dose at time 0.
    """
    id, time_name = (_needed(table, names) for names in (columns.ID, columns.TIME))
    rows = np.flatnonzero(~records.commented(table))
    subject, ids = pd.factorize(table.column(id).iloc[rows])
    time = table.numbers(time_name, rows)
    _refuse(table, rows, (subject < 0) | ~np.isfinite(time), f"{id} or {time_name} is empty. Fill it in")
    for name, allowed in (("RATE", [0]), ("SS", [0]), ("EVID", [0, 1, 2])):
        unsupported = ~np.isin(_optional(table, name, rows), allowed)
        reason = "asks for an infusion, a steady state or a reset, which this simulator lacks"
        _refuse(table, rows, unsupported, f"{name} {reason}. Simulate with your modelling software")

    amount_name = columns.usual(table, [["amt", "amount"]])
    amount = _optional(table, amount_name or _needed(table, [["amt"], ["dose"]]), rows)
    _refuse(table, rows, ~(amount >= 0) | np.isinf(amount), "the dose is negative or infinite. Correct it")
    value_name = columns.usual(table, columns.VALUE)
    sampled = np.ones(rows.size, bool)
    if amount_name:
        sampled = ~records.events(table, value_name)[rows] if value_name else amount == 0
        if compartment := columns.named(table, "CMT"):
            into = pd.factorize(table.column(compartment).iloc[rows].where(amount > 0))[0]
            _refuse(
                table, rows, into > 0, "the doses go into several compartments. Simulate one route at a time"
            )
        doses = _with_additional(table, rows, subject, time, amount)
    else:
        first = np.unique(subject, return_index=True)[1]
        _refuse(
            table,
            rows,
            amount != amount[first][subject],
            "DOSE changes within a subject. Give dose rows with AMT",
        )
        doses = pd.DataFrame({"subject": subject[first], "time": 0.0, "amount": amount[first], "row": -1})
    if not sampled.any():
        raise ValueError(f"{table.name} has no sample. Add a row with no AMT for each.")

    own = {id, time_name, value_name}
    frame = table.frame.iloc[rows].set_axis(table.names, axis=1)
    names = [
        name
        for name in dict.fromkeys(table.names)
        if name not in own and columns.plain(name) not in RECORD_COLUMNS
    ]
    by_subject = frame.loc[:, ~frame.columns.duplicated()][names].groupby(subject)
    constant = by_subject.first().loc[:, (by_subject.nunique() <= 1).all()]
    covariates = {str(name): values.to_numpy() for name, values in constant.items()}

    slot = doses.sort_values(["time", "row"]).groupby("subject").cumcount().sort_index()
    padded = np.zeros((3, len(ids), slot.max() + 1 if len(slot) else 1))
    padded[:, doses.subject, slot] = doses[["amount", "time", "row"]].to_numpy().T
    amounts, dose_times, dose_rows = padded
    # At one time the rows' order decides, so a trough listed before its dose does not feel it.
    after = (dose_rows[subject[sampled]] > np.flatnonzero(sampled)[:, None]) & (
        dose_times[subject[sampled]] == time[sampled, None]
    )
    return Design(subject[sampled], time[sampled], amounts, dose_times, covariates, after), ids.to_numpy()


def _with_additional(
    table: Table, rows: Integers, subject: Integers, time: Floats, amount: Floats
) -> pd.DataFrame:
    """One row for each dose, with those that ADDL and II stand for."""
    additional, gap = _optional(table, "ADDL", rows), _optional(table, "II", rows)
    faulty = (additional < 0) | (additional % 1 != 0) | ((additional > 0) & ~(gap > 0))
    _refuse(table, rows, faulty, "ADDL needs a whole number from 0, and an II above 0. Correct them")
    counts = np.where(amount > 0, additional + 1, 0)
    too_many = np.bincount(subject, counts)[subject] > MAX_DOSES
    _refuse(
        table, rows, too_many, f"this subject has over {MAX_DOSES:,} doses. Keep those that reach a sample"
    )
    source = np.repeat(np.arange(rows.size), counts.astype(int))
    repeat = np.arange(source.size) - np.searchsorted(source, source)
    return pd.DataFrame(
        {
            "subject": subject[source],
            "time": time[source] + repeat * gap[source],
            "amount": amount[source],
            "row": np.where(repeat, rows.size, source),  # an additional dose follows any sample at its time
        }
    )


def _needed(table: Table, names: Sequence[Sequence[str]]) -> str:
    if found := columns.usual(table, names):
        return found
    raise ValueError(
        f"{table.name} has no column {names[0][0].upper()}. A design needs ID, TIME, and AMT or DOSE."
    )


def _optional(table: Table, name: str, rows: Integers) -> Floats:
    """0 where the column or the cell is missing."""
    found = columns.named(table, name)
    return np.nan_to_num(table.numbers(found, rows), posinf=np.inf) if found else np.zeros(rows.size)


def _refuse(table: Table, rows: Integers, faulty: Flags, problem: str) -> None:
    if faulty.any():
        raise ValueError(f"{table.where(int(rows[faulty.argmax()]))}: {problem}.")
