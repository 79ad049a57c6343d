"""What kind of record each row is, by NONMEM's rules: never by its value alone."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vpc_widgets.arguments import Flags, Integers
from vpc_widgets.tables.columns import ENDPOINTS, named
from vpc_widgets.tables.table import Table, identity, label, parse_numbers

DOSES = "dose or other event"
COMMENTED = "commented out"
OTHER_ENDPOINT = "another endpoint"


def _codes(table: Table, name: str) -> NDArray[Any] | None:
    """A column such as EVID, with 0 where a cell is empty; None if there is no such column."""
    if not (column := named(table, name)):
        return None
    values = table.column(column)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iub":
        return values.to_numpy()
    numbers = table.numbers(column)
    return np.where(np.isnan(numbers), 0, numbers) if np.isnan(numbers.sum()) else numbers


def not_measured(table: Table) -> Flags:
    """Rows with MDV set, or with EVID 2. Censored samples are often set aside in one of these ways."""
    flags = np.zeros(len(table), bool)
    if (mdv := _codes(table, "mdv")) is not None:
        flags |= mdv != 0
    if (evid := _codes(table, "evid")) is not None:
        flags |= evid == 2
    return flags


def events(table: Table, y: str) -> Flags:
    """Doses, resets and the like. Without EVID, a dose is an amount with no measurement beside it."""
    if (evid := _codes(table, "evid")) is not None:
        return (evid != 0) & (evid != 2)
    if amount := named(table, "amt") or named(table, "amount"):
        values, is_text = parse_numbers(table.column(y))
        return (parse_numbers(table.column(amount))[0] > 0) & ~(np.abs(values) > 0) & ~is_text
    return np.zeros(len(table), bool)


def commented(table: Table) -> Flags:
    """Rows that a data set's first column, named C, sets aside."""
    if table.names[0].strip().upper() != "C" or pd.api.types.is_numeric_dtype(table.column(table.names[0])):
        return np.zeros(len(table), bool)
    return table.column(table.names[0]).isin(["C", "c"]).to_numpy()


def endpoint_column(table: Table, samples: Integers) -> tuple[str | None, list[str]]:
    """The column that tells endpoints apart, and its values among the samples."""
    found = {
        column: sorted({identity(value) for value in table.column(column).iloc[samples].dropna().unique()})
        for name in ENDPOINTS
        if (column := named(table, name))
    }
    column = next((name for name, values in found.items() if len(values) > 1), next(iter(found), None))
    return column, found[column] if column else []


def other_endpoints(table: Table, column: str, rows: Integers, endpoint: object) -> Flags:
    codes, values = pd.factorize(table.column(column).iloc[rows], use_na_sentinel=False)
    return np.array([identity(value) != identity(endpoint) for value in values], bool)[codes]


def unknown_endpoint(endpoint: object, column: str | None, values: list[str]) -> ValueError:
    choices = f"{column} is {', '.join(values)}. Choose one" if column else "no CMT or DVID is there. Omit it"
    return ValueError(f"endpoint={label(endpoint)} matches no observation: {choices}.")
