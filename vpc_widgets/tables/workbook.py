"""An Excel sheet as CSV text, so that it is then read like any other file."""

from typing import IO
from xml.etree.ElementTree import ParseError

import pandas as pd

from vpc_widgets import arguments, text
from vpc_widgets.tables.columns import known_names
from vpc_widgets.tables.layout import HEADER_LINES


def sheet_as_text(file: IO[bytes], name: str, sheet: str | None) -> str:
    try:
        with pd.ExcelFile(file, engine="openpyxl") as book:
            chosen = (
                _data_sheet(book, name)
                if sheet is None
                else arguments.one_of("sheet", sheet, book.sheet_names)
            )
            cells = pd.read_excel(book, chosen, header=None, dtype=object, na_filter=False)
    except (KeyError, ParseError) as fault:
        raise ValueError(f"{name} is a damaged workbook ({fault}). Save it again, or as CSV.") from None
    # One line for each row, so that a message's line is the sheet's row.
    return cells.replace(r"[\r\n]+", " ", regex=True).to_csv(header=False, index=False, lineterminator="\n")


def _data_sheet(book: pd.ExcelFile, name: str) -> str:
    """The only sheet in use, or the only one with the usual column names."""
    tops = {
        str(sheet): pd.read_excel(book, sheet, header=None, nrows=HEADER_LINES) for sheet in book.sheet_names
    }
    used = [sheet for sheet, top in tops.items() if not top.empty]
    tables = [
        sheet for sheet in used if any(known_names(map(str, row)) > 1 for row in tops[sheet].to_numpy())
    ]
    candidates = tables or used or list(tops)[:1]
    if len(candidates) > 1:
        raise ValueError(
            f"{name} has tables on the sheets {text.listed(candidates)}. "
            f"Save the one you need on its own, or use read_table(path, sheet={candidates[0]!r})."
        )
    return candidates[0]
