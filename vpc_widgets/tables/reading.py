"""From a DataFrame or a path to a table."""

from os import PathLike

import pandas as pd

from vpc_widgets.tables.table import Table

TableSource = pd.DataFrame | str | PathLike[str]


def load(source: TableSource, name: str) -> Table:
    return Table(source if isinstance(source, pd.DataFrame) else pd.read_csv(source), name)
