"""Lesson 15: the VPC of the learner's own tables."""

from contextlib import suppress
from functools import cache
from typing import Any

from vpc_widgets.analysis.compute import compute
from vpc_widgets.analysis.options import Options
from vpc_widgets.analysis.result import Result
from vpc_widgets.tables.paired import Paired
from vpc_widgets.tables.pairing import pair
from vpc_widgets.widgets.own_data_parts import choices, showing
from vpc_widgets.widgets.own_data_parts.sources import Given, TableControl, example_table
from vpc_widgets.widgets.parts import controls
from vpc_widgets.widgets.parts.output import View
from vpc_widgets.widgets.parts.scene import Scene
from vpc_widgets.widgets.parts.widget import Widget

ROLES = ("observed", "simulated")
PAIRING = ("x", "y", "id", "pred", "replicate", "endpoint")
COLUMNS = (*PAIRING, "simulated_y", "censored", "outcome")
METHODS = controls.BIN_METHODS | {"edges": "My own edges"}


class OwnData(Widget):
    title = "Your own VPC"
    observed, simulated = TableControl(), TableControl()
    method = controls.Menu("Bins", "auto", METHODS)
    count = controls.Steps("Number of bins", 0, {0: "automatic"} | {n: str(n) for n in range(2, 21)})
    edges = controls.Entry("Edges (then Enter)", "such as 0 2 6 12 24")
    stratify = controls.Column("Stratify by", "Nothing")
    correction = controls.Menu(
        "Prediction correction", "", {"": "None", "linear": "Linear", "log": "Data are logs"}
    )
    lloq, uloq = controls.Entry("LLOQ", "number or column"), controls.Entry("ULOQ", "number or column")
    axis = controls.axis_scale(label="Y axis")
    columns = controls.Switch("Choose the columns")
    x, y, simulated_y, id, pred, replicate, censored = (
        controls.Column(label, "Find it")
        for label in ("X", "Y", "Simulated Y", "Subject", "PRED", "Replicate", "Censoring flag")
    )
    endpoint = controls.Entry("Endpoint", "a CMT or DVID")
    outcome = controls.Menu(
        "Outcome", "continuous", {o: o.title() for o in ("continuous", "categorical", "count")}
    )
    row_starts = ("lloq", "x")
    kept_by_presets = (
        *ROLES,
        *COLUMNS,
        "columns",
        "lloq",
        "uloq",
        "axis",
        "stratify",
        "method",
        "count",
        "edges",
    )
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
        self.set(**self._opening | {role: self.state[role] for role in (*ROLES, "large_type")})

    def given(self) -> list[Given]:
        own = [self.state[role] for role in ROLES]
        return list(filter(None, own)) or list(map(_example, ROLES))

    def arguments(self) -> dict[str, Any]:
        """Those of `vw.vpc` that differ from its defaults."""
        chosen = {name: self.state[name] for name in (*COLUMNS, "stratify", "correction")}
        chosen |= {name: choices.number_or_column(self.state[name]) for name in ("lloq", "uloq")}
        by_method = (self.method, self.count) if self.count else self.method
        chosen["bins"] = choices.edges(self.edges) if self.method == "edges" else by_method
        if simulated_y := chosen.pop("simulated_y"):
            chosen["y"] = (self.y or None, simulated_y)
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
        """Python that gives the same table, figure and report."""
        arguments = [given.code for given in self.given()]
        arguments += [f"{name}={value!r}" for name, value in self.arguments().items()]
        return (
            "# An uploaded file is looked for in the folder where this runs.\n"
            "import vpc_widgets as vw\n\n"
            "result = vw.vpc(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")\n"
            "print(result.report())\n"
            'result.save("vpc.csv")\n'
            f'result.save("vpc.pdf", log={self.axis == "log"})\n'
        )

    def draw(self) -> Scene:
        try:
            return showing.scene(self.result(), self.axis == "log")
        except ValueError as fault:
            labels = {name: control.label for name, control in self.controls().items() if control.label}
            return Scene([], "There is no VPC yet.", choices.with_labels(str(fault), labels), refused=True)

    def view(self) -> View:
        from vpc_widgets.widgets.own_data_parts.view import OwnDataView

        return OwnDataView(self)


_example = cache(example_table)
