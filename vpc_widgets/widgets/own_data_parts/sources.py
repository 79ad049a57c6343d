"""A table that the learner has given. It is read once, however often the VPC changes."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from vpc_widgets.tables.examples import example
from vpc_widgets.tables.reading import TableSource, load
from vpc_widgets.tables.table import Table
from vpc_widgets.widgets.parts.controls import Control


class Given:
    """`code` is the Python expression that stands for it."""

    def __init__(self, name: str, code: str, source: TableSource) -> None:
        self.name, self.code = name, code
        self._source: TableSource | None = source
        self._read: Table | str = ""

    @classmethod
    def upload(cls, name: str, content: memoryview) -> "Given":
        return cls(name, repr(name), content)

    def table(self, progress: Callable[[float], object] | None = None) -> Table:
        """A refusal is remembered too."""
        if self._source is not None:
            try:
                self._read = load(self._source, self.name, progress)
            except ValueError as fault:
                self._read = str(fault)
            self._source = None  # frees an upload's bytes
        if isinstance(self._read, str):
            raise ValueError(self._read)
        return self._read


class TableControl(Control[Given | None]):
    """A path or a DataFrame; None stands for the example."""

    def __init__(self) -> None:
        super().__init__("", None)

    def checked(self, value: Any) -> Given | None:
        if value is None or isinstance(value, Given):
            return value
        if isinstance(value, pd.DataFrame):
            return Given(f"the {self.name} table", self.name, value)
        if isinstance(value, str | PathLike):
            return Given(Path(value).name, repr(str(value)), value)
        raise ValueError(f"{self.name}={value!r:.60} is not a table. Give a path or a DataFrame.")

    def code(self, value: Given | None) -> str:
        return value.code if value else "None"

    @property
    def ends(self) -> list[Given | None]:
        return [None]


def example_table(role: str) -> Given:
    return Given(f"the example's {role} table", f'vw.example("{role}")', example(role))
