"""Keeps a learner's progress in the course folder. Every lesson's kernel shares the one file."""

import itertools
import json
import os
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from msgspec.structs import replace

from vpc_widgets.course.files import write_whole
from vpc_widgets.course.folder import PROGRESS_VARIABLE, STATE
from vpc_widgets.course.lessons import FIRST_LESSON
from vpc_widgets.progress import format
from vpc_widgets.progress.format import Action, Event, Progress

LOCK_SECONDS = 3


class Store:
    """What cannot be written stays in memory, and is written with the next change."""

    def __init__(self, course: Path | None) -> None:
        self.course = course  # None keeps everything in memory
        self.progress = format.EMPTY
        self.cannot_save = ""  # why the last change is not on disk
        self.refused: list[str] = []  # why files on disk were passed over
        self.listeners: list[Callable[[], None]] = []
        self.upload_listeners: list[Callable[[set[str]], None]] = []  # told which questions changed
        self._changing = threading.RLock()  # widgets' callbacks may run beside a cell

    def events(self, question: str) -> list[Event]:
        return [event for event in self.progress.events if event.question == question]

    def record(self, question: str, action: Action, answer: Any = None, **details: Any) -> None:
        # The file is UTF-8, which has no place for half an emoji.
        written = json.dumps(answer, ensure_ascii=False, default=str).encode(errors="replace")
        answer = json.loads(written, parse_constant=str)
        time = self._after(self.progress.events[-1].time if self.progress.events else None)
        event = Event(
            time=time, question=question, action=action, answer=answer, id=secrets.token_hex(8), **details
        )
        self.sync(replace(format.EMPTY, events=(event,)))

    def record_mark(self, question: str, answer: Any, right: bool) -> None:
        self.record(question, "answer", answer, right=bool(right))

    def rename(self, name: str) -> None:
        name = " ".join(name.encode(errors="replace").decode().split())
        if len(name) > format.LONGEST_NAME:
            raise ValueError(f"That name is over {format.LONGEST_NAME} characters. Give a shorter one.")
        self.sync(replace(format.EMPTY, name=name, named=self._after(self.progress.named)))

    def upload(self, content: bytes, name: str) -> list[Event]:
        """Merges a file in, and returns its events that were new. A ValueError leaves all as it was."""
        theirs = format.decode(content, name)
        self.sync()
        mine = self.progress
        strangers = not set(mine.learner_ids) & set(theirs.learner_ids)
        if strangers and mine.name and theirs.name and mine.name.casefold() != theirs.name.casefold():
            raise ValueError(
                f"{name} belongs to “{theirs.name}”, and you are “{mine.name}”. If both are you, "
                "change your name here to match, and upload it again."
            )
        if len(format.encode(mine.merged(theirs))) > format.MOST_BYTES:
            raise ValueError(f"{name} would take your progress over {format.MOST_MB} MB. Use a new folder.")
        known = {event.id for event in mine.events}
        self.sync(theirs)
        new = [event for event in theirs.events if event.id not in known]
        for listener in list(self.upload_listeners):
            listener({event.question for event in new})
        return new

    def sync(self, change: Progress = format.EMPTY) -> None:
        """Takes in `change` and what other lessons have saved, and saves the whole."""
        with self._changing:
            self.progress = self.progress.merged(change)
            if self.course:
                self.cannot_save = self._save(self.course / STATE)
            self._identify()
        for listener in list(self.listeners):
            listener()

    def _save(self, folder: Path) -> str:
        """Returns why that failed, if it did."""
        try:
            folder.mkdir(exist_ok=True)
            with FileLock(folder / "progress.lock", timeout=LOCK_SECONDS):
                path, on_disk = self._load(folder)
                self._identify()
                if self.progress != on_disk:
                    content = format.encode(self.progress)
                    if len(content) > format.MOST_BYTES:
                        return f"it has reached the limit of {format.MOST_MB} MB"
                    write_whole(path, content)
        except OSError as fault:
            with suppress(OSError):  # a folder that cannot be written may still be read
                self._load(folder)
            cause = "another lesson is holding the file" if isinstance(fault, Timeout) else fault.strerror
            return f"{cause}, in {folder}"
        return ""

    def _load(self, folder: Path) -> tuple[Path, Progress]:
        """Returns the file to write, and what it holds. That is never a file that could not be read."""
        found, refused = {}, {}
        for path in sorted(folder.glob("progress*.json")):
            try:
                found[path] = format.read(path, str(path))
            except ValueError as fault:
                refused[path] = str(fault)
        self.progress, self.refused = self.progress.merged(*found.values()), list(refused.values())
        names = itertools.chain(["progress.json"], (f"progress-{n}.json" for n in itertools.count(2)))
        path = next(folder / name for name in names if folder / name not in refused)
        return path, found.get(path, format.EMPTY)

    def _identify(self) -> None:
        """Not before the learner acts, or all copies of a folder that was merely opened would be one."""
        progress = self.progress
        if not progress.learner_ids and (progress.name or any(e.action != "pose" for e in progress.events)):
            self.progress = replace(progress, learner_ids=(secrets.token_hex(16),))

    @staticmethod
    def _after(last: datetime | None) -> datetime:
        """Now, unless that would break the order: clocks are coarse, and differ between machines."""
        now = datetime.now(UTC)
        return max(now, last + timedelta(microseconds=1)) if last else now


def course_folder(start: Path) -> Path:
    """The nearest folder from `start` upwards that holds the course; failing that, `start`."""
    marked = (f for f in (start, *start.parents) if (f / STATE).is_dir() or (f / FIRST_LESSON).is_file())
    return next(marked, start)


@cache
def current() -> Store:
    """This kernel's store. A kernel starts in its notebook's folder."""
    return Store(None if os.environ.get(PROGRESS_VARIABLE) == "off" else course_folder(Path.cwd()))
