"""Reads a folder of hand-ins, and merges those of each learner."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from scipy.cluster.hierarchy import DisjointSet

from vpc_widgets import text
from vpc_widgets.course.folder import STATE
from vpc_widgets.saved import format
from vpc_widgets.saved.format import Progress
from vpc_widgets.saved.standing import Standing, standings

_OUR_OUTPUT = re.compile(r"gradebook(-\d+)?\.csv|summary(-\d+)?\.html")


@dataclass(frozen=True)
class Learner:
    name: str
    id: str
    files: list[str]
    standings: dict[str, Standing]


def read_class(folder: Path) -> tuple[list[Learner], list[str]]:
    """The learners by name, and what the teacher should know about the files."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Give the folder that holds the hand-ins, unzipped.")
    hand_ins: dict[str, Progress] = {}
    notes: list[str] = []
    for path in _candidates(folder, notes):
        name = path.relative_to(folder).as_posix().encode(errors="replace").decode()
        try:
            hand_ins[name] = _answers_only(format.read(path, name))
        except OSError as fault:
            notes.append(f"Not counted: {name} cannot be read ({fault.strerror}).")
        except ValueError as fault:
            notes.append(f"Not counted: {fault}")
    learners = []
    for files in _by_learner(hand_ins):
        merged = format.EMPTY.merged(*(hand_ins[file] for file in files))
        if len(names := {hand_ins[file].name for file in files} - {""}) > 1:
            notes.append(
                f"Merged, though named {text.listed(f'“{name}”' for name in sorted(names))}: "
                f"{text.listed(files)} grew from one progress file."
            )
        learners.append(
            Learner(merged.name, min(merged.learner_ids, default="")[:8], files, standings(merged))
        )
    return sorted(learners, key=lambda learner: (learner.name.casefold(), learner.files)), notes


def _candidates(folder: Path, notes: list[str]) -> Iterator[Path]:
    """Every visible file, whatever its name, except that a whole course folder gives only its progress."""

    def unlisted(fault: OSError) -> None:
        notes.append(f"Not counted: {fault.filename} cannot be read ({fault.strerror}).")

    for parent, folders, names in os.walk(folder, onerror=unlisted):
        here = Path(parent)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        is_course = (here / STATE).is_dir()
        if is_course:
            yield from sorted((here / STATE).glob("progress*.json"))
        for name in sorted(names):
            passed_over = name.startswith(".") or _OUR_OUTPUT.fullmatch(name)
            if not passed_over and (here / name).is_file() and (name.endswith(".json") or not is_course):
                yield here / name


def _answers_only(progress: Progress) -> Progress:
    """The rest would more than double the memory that a large class takes."""
    no_numbers: dict[str, float] = {}
    answers = (
        replace(event, numbers=no_numbers, order=(), answer=event.answer if event.right is None else None)
        for event in progress.events
        if event.is_answer
    )
    return replace(progress, events=tuple(answers))


def _by_learner(hand_ins: dict[str, Progress]) -> list[list[str]]:
    """Files that share a learner's id belong together, also by way of a third. Names play no part."""
    groups = DisjointSet(hand_ins)
    first_with: dict[str, str] = {}
    for file, progress in hand_ins.items():
        for id in progress.learner_ids:
            groups.merge(file, first_with.setdefault(id, file))
    return [sorted(files) for files in groups.subsets()]
