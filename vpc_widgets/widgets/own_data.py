"""Lesson 15: the VPC of the learner's own tables."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from vpc_widgets.analysis.compute import compute
from vpc_widgets.analysis.options import Options
from vpc_widgets.analysis.panels import Look, panels
from vpc_widgets.analysis.result import Result
from vpc_widgets.charts.chart import Chart
from vpc_widgets.check import report
from vpc_widgets.tables.paired import Paired
from vpc_widgets.tables.pairing import pair
from vpc_widgets.widgets.own_data_parts.sources import Given, TableControl, example_table
from vpc_widgets.widgets.parts import controls
from vpc_widgets.widgets.parts.output import View
from vpc_widgets.widgets.parts.scene import Scene
from vpc_widgets.widgets.parts.widget import Widget

ROLES = ("observed", "simulated")
PAIRING = ("x", "y", "id", "pred", "replicate", "endpoint")
COLUMNS = (*PAIRING, "censored", "outcome")
METHODS = {
    "auto": "Automatic",
    "equal_count": "Equal counts",
    "equal_width": "Equal widths",
    "natural": "Natural breaks",
    "edges": "My own edges",
}
MOST_PANELS = 12
MAIN_WEIGHT = {1: 1, 2: 2, 3: 1.2}  # by the panels in a stratum, so that each stratum fills a row


class OwnData(Widget):
    title = "Your own VPC"
    observed, simulated = TableControl(), TableControl()
    method = controls.Menu("Bins", "auto", METHODS)
    count = controls.Steps("Number of bins", 0, {0: "automatic"} | {n: str(n) for n in range(2, 21)})
    edges = controls.Entry("Edges", "such as 0 2 6 12 24")
    stratify = controls.Column("Stratify by", "Nothing")
    correction = controls.Menu(
        "Prediction correction", "", {"": "None", "linear": "Linear", "log": "Data are logs"}
    )
    lloq, uloq = controls.Entry("LLOQ", "number or column"), controls.Entry("ULOQ", "number or column")
    axis = controls.axis_scale(label="Y axis")
    columns = controls.Switch("Choose the columns")
    x, y, id, pred, replicate, censored = (
        controls.Column(label, "Find it")
        for label in ("X", "Y", "Subject", "PRED", "Replicate", "Censoring flag")
    )
    endpoint = controls.Entry("Endpoint", "a CMT or DVID")
    outcome = controls.Menu(
        "Outcome", "continuous", {o: o.title() for o in ("continuous", "categorical", "count")}
    )
    row_starts = ("lloq", "x")
    kept_by_presets = (*ROLES, *COLUMNS, "columns", "lloq", "uloq", "axis")
    presets = {"Prediction-corrected": {"correction": "linear"}}

    _paired: tuple[object, Paired] | None = None

    def offers(self, name: str) -> bool:
        own_edges = self.method == "edges"
        shown = {"count": not own_edges, "edges": own_edges} | dict.fromkeys(COLUMNS, self.columns)
        return shown.get(name, super().offers(name))

    def column_names(self) -> list[str]:
        names: dict[str, None] = {}
        for given in self.given():
            with suppress(ValueError):
                names |= dict.fromkeys(given.table().names)
        return list(names)

    def reset(self) -> None:
        """The learner's files stay."""
        self.set(**self._opening | {role: self.state[role] for role in ROLES})

    def given(self) -> list[Given]:
        own = [self.state[role] for role in ROLES]
        return list(filter(None, own)) or list(map(_example, ROLES))

    def arguments(self) -> dict[str, Any]:
        """Those of `vw.vpc` that differ from its defaults."""
        chosen = {name: self.state[name] for name in (*COLUMNS, "stratify", "correction")}
        chosen |= {name: _number_or_column(self.state[name]) for name in ("lloq", "uloq")}
        by_method = (self.method, self.count) if self.count else self.method
        chosen["bins"] = _edges(self.edges) if self.method == "edges" else by_method
        usual = {"bins": "auto", "outcome": "continuous"}
        return {name: value for name, value in chosen.items() if value != usual.get(name, "")}

    def result(self) -> Result:
        """What `vw.vpc` returns for the present choices."""
        given, arguments = self.given(), self.arguments()
        tables = [table.table() for table in given]
        if len(tables) < len(ROLES):
            raise ValueError(
                f"{given[0].name} has been read. Now give the {ROLES[bool(self.observed)]} table."
            )
        pairing: dict[str, Any] = {name: arguments.pop(name, None) for name in PAIRING}
        pairing["categorical"] = self.outcome == "categorical"
        if self._paired is None or self._paired[0] != (given, pairing):
            self._paired = None  # so that two pairs are never in memory together
            self._paired = (given, pairing), pair(tables[0], tables[1], **pairing)
        return compute(self._paired[1], Options(**arguments))

    def code(self) -> str:
        """Python that gives the same table."""
        lines = [given.code for given in self.given()] + [
            f"{name}={value!r}" for name, value in self.arguments().items()
        ]
        call = "".join(f"    {line},\n" for line in lines)
        return f"import vpc_widgets as vw\n\nresult = vw.vpc(\n{call})\nprint(result.report())\n"

    def draw(self) -> Scene:
        try:
            result = self.result()
            charts = self._charts(result)
        except ValueError as fault:
            return Scene([], "There is no VPC yet.", str(fault), refused=True)
        comparisons = [*result.comparisons.values(), *result.beyond_limits.values()]
        used = [
            f"{role.title()}: "
            f"{', '.join(f'{part} = {name}' for part, name in found.items() if part != 'time')}"
            for role, found in zip(ROLES, result.columns.values(), strict=True)
        ]
        left_out = "; ".join(f"{n:,} ({reason})" for reason, n in result.left_out.items() if n) or "none"
        samples = sum(int(one.bins.n.sum()) for one in result.comparisons.values())
        detail = (
            f"{samples:,} observations, {comparisons[0].replicates:,} replicates. Rows left out: {left_out}."
        )
        if len(charts) > MOST_PANELS:
            detail += f" The first {MOST_PANELS} of {len(charts)} panels are shown; the table has them all."
        return Scene(charts[:MOST_PANELS], report.tally(comparisons), detail, used)

    def _charts(self, result: Result) -> list[Chart]:
        """On screen a stratum's censored fractions stand beside its percentiles, not under them."""
        grid = panels(result, Look(log=self.axis == "log"))
        depth = 1 + len(next(iter(result.beyond_limits.values())).categories) if result.beyond_limits else 1
        cells = np.array(grid.cells + [None] * (-len(grid.cells) % grid.columns), object)
        stacks = cells.reshape(-1, depth, grid.columns).transpose(0, 2, 1).reshape(-1, depth)
        return [
            replace(
                chart,
                x=replace(chart.x, label=result.x_name),
                title=chart.title.replace("\n", ", "),
                weight=MAIN_WEIGHT[depth] if level == 0 else 1,
            )
            for stack in stacks
            for level, chart in enumerate(stack)
            if chart
        ]

    def view(self) -> View:
        from vpc_widgets.widgets.own_data_parts.view import OwnDataView

        return OwnDataView(self)


_example = cache(example_table)


def _number_or_column(typed: str) -> float | str:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", typed):
        raise ValueError(
            f"The limit {typed} could be {typed.replace(',', '.')} or {typed.replace(',', '')}. Type one."
        )
    with suppress(ValueError):
        return float(typed.replace(",", "."))
    return typed


def _edges(typed: str) -> list[float]:
    """Spaces or semicolons separate the edges. Without those, commas do; with them, 0,5 is a half."""
    cells = re.split(r",?\s+|\s*;\s*", typed.strip(" ,;[]"))
    try:
        return [float(cell.replace(",", ".")) for cell in (cells if cells[1:] else cells[0].split(","))]
    except ValueError:
        raise ValueError(
            f"The edges are {typed!r}. Type numbers with spaces between, then press Enter."
        ) from None
