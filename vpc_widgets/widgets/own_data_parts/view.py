"""Lesson 15's widget on screen: the files above the usual view, and the downloads below it."""

from contextlib import suppress
from functools import partial
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

import ipywidgets

from vpc_widgets.analysis.export import csv_text
from vpc_widgets.widgets.own_data import COLUMNS, ROLES, OwnData
from vpc_widgets.widgets.own_data_parts.sources import Given
from vpc_widgets.widgets.parts.kit import download_link, set_class
from vpc_widgets.widgets.parts.view import WidgetView

NOT_TABLES = {".ipynb", ".py", ".png", ".svg", ".pdf", ".json", ".html", ".md", ".toml"}
# These name one study's columns, or use its units.
STUDY_CHOICES = (*COLUMNS, "stratify", "correction", "lloq", "uloq", "edges", "method", "count")
MOST_LISTED = 300
DOWNLOADS = {
    "png": "Figure (PNG)",
    "svg": "Figure (SVG)",
    "pdf": "Figure (PDF)",
    "csv": "Table",
    "txt": "Report",
}


class OwnDataView(WidgetView):
    widget: OwnData

    def __init__(self, widget: OwnData) -> None:
        super().__init__(widget)
        kit = self._kit
        self.uploads = {
            role: kit.make(ipywidgets.FileUpload, "vw-button", description="Upload") for role in ROLES
        }
        self.paths = {
            role: kit.make(
                ipywidgets.Combobox,
                "vw-path",
                description=f"{role.title()} table",
                placeholder="choose a file, or type a path and press Enter",
                options=_files_in(""),
                continuous_update=False,
            )
            for role in ROLES
        }
        self._in_use = {role: kit.html("vw-in-use") for role in ROLES}
        self._progress = kit.make(ipywidgets.FloatProgress, "vw-hidden", description="Reading", max=1)
        for role in ROLES:
            self.uploads[role].observe(partial(self._uploaded, role), "value")
            self.paths[role].observe(partial(self._named, role), "value")
        rows = [
            kit.box("vw-file", [self.paths[role], self.uploads[role], self._in_use[role]]) for role in ROLES
        ]
        self._back = kit.button("Back to the example", partial(self._use, dict.fromkeys(ROLES)))
        self.prepare = kit.button(
            "Take it away: figure, table, report, Python", self._prepare, "vw-button vw-primary"
        )
        self.takeaway = kit.html("vw-takeaway")
        head, *rest = self.root.children
        files = kit.box("vw-files", [*rows, self._progress])
        head.children = [head.children[0], self._back, *head.children[1:]]
        self.root.children = [head, files, *rest, kit.box("vw-actions", [self.prepare]), self.takeaway]
        self._show_files()

    def _refresh(self) -> None:
        super()._refresh()
        self.takeaway.value = ""  # it was made for other choices
        self._show_files()

    def _show_files(self) -> None:
        given = [self.widget.state[role] for role in ROLES]
        for role, table in zip(ROLES, given, strict=True):
            name = table.name if table else "none yet" if any(given) else "the example"
            self._in_use[role].value = f"In use: <b>{escape(name)}</b>"
        set_class(self._back, "vw-hidden", not any(given))
        set_class(self.prepare, "vw-hidden", self.widget.scene.refused)

    def _uploaded(self, role: str, change: Any) -> None:
        if change.new:
            self._use({role: Given.upload(change.new[0].name, change.new[0].content)})
            self.uploads[role].value = ()  # frees the bytes, here and in the browser
            self.paths[role].value = ""

    def _named(self, role: str, change: Any) -> None:
        if not (path := change.new.strip().strip('"')):
            return
        if listed := _files_in(path):
            self.paths[role].options = listed
            self._in_use[role].value = "That is a folder. Its files are now in the list."
        else:
            self._use({role: self.widget.controls()[role].checked(path)})

    def _use(self, tables: dict[str, Given | None]) -> None:
        for given in filter(None, tables.values()):
            self._progress.value = 0
            set_class(self._progress, "vw-hidden", False)
            with suppress(ValueError):  # the scene shows it
                given.table(partial(setattr, self._progress, "value"))
        stale = (
            STUDY_CHOICES
            if any(_another_study(self.widget.state[r], new) for r, new in tables.items())
            else ()
        )
        self.widget.set(**{name: self.widget.defaults()[name] for name in stale}, **tables)
        set_class(self._progress, "vw-hidden", True)
        if not any(tables.values()):
            for path in self.paths.values():
                path.value = ""

    def _prepare(self) -> None:
        self.takeaway.value = "Drawing…"
        result, code = self.widget.result(), self.widget.code()
        links, notes = [], set()
        for kind, label in DOWNLOADS.items():
            try:
                links.append(
                    download_link(f"vpc.{kind}", result.as_file(kind, log=self.widget.axis == "log"), label)
                )
            except ValueError as fault:
                notes.add(f"<p>{escape(str(fault))}</p>")
        if len(result.censored):
            links.append(
                download_link("vpc-censored.csv", csv_text(result.censored).encode(), "Censored fractions")
            )
        links.append(download_link("vpc.py", code.encode(), "Python"))
        texts = "".join(f"<pre>{escape(words)}</pre>" for words in (code, result.report()))
        self.takeaway.value = f"<p>{' '.join(links)}</p>{''.join(notes)}{texts}"


def _another_study(old: Given | None, new: Given | None) -> bool:
    """A new run of the same study has the same columns, and keeps the learner's choices."""
    with suppress(ValueError):  # a file that cannot be read changes nothing
        return not (old and new) or old.table().names != new.table().names
    return False


def _files_in(folder: str) -> list[str]:
    """With its subfolders; nothing if it is not a folder that can be listed."""
    try:
        entries = (
            p for p in Path(folder).expanduser().iterdir() if p.name[0] != "." and p.suffix not in NOT_TABLES
        )
        return sorted(str(path) for path in islice(entries, MOST_LISTED))
    except (OSError, RuntimeError, ValueError):
        return []
