"""What the browser benchmarks share: choosing lessons, and a served course with a browser on it."""

import argparse
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import BrowserContext

from tests.browser.harness import Server, Tab, chromium, chromium_path, course_server
from vpc_widgets.course.lessons import shipped_lessons

# The least that bqplot can be asked to do.
BARE_LINE = """
import bqplot as bq
line = bq.Lines(x=[0, 1], y=[0, 50], scales={"x": bq.LinearScale(), "y": bq.LinearScale(min=0, max=100)})
figure = bq.Figure(marks=[line])
"""


def lesson_parser(description: str, default: str = "every lesson") -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "lessons", nargs="*", type=_lesson, metavar="LESSON", help=f"such as 03 (default: {default})"
    )
    return parser


def lesson_names() -> list[str]:
    return [path.name for path in shipped_lessons()]


def _lesson(start: str) -> str:
    found = [name for name in lesson_names() if name.startswith(Path(start).name)]
    if len(found) != 1:
        raise argparse.ArgumentTypeError(f"{start!r} must begin one of: {', '.join(lesson_names())}")
    return found[0]


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a count. Give a whole number from 1 up.")
    return int(text)


@contextmanager
def course_session() -> Iterator[tuple[BrowserContext, Server]]:
    if chromium_path() is None:
        raise SystemExit("This benchmark needs `chromium` on PATH (on Debian: apt-get install chromium).")
    with (
        tempfile.TemporaryDirectory() as folder,
        course_server(Path(folder)) as server,
        chromium() as browser,
    ):
        yield browser, server


def run_without_problems(tab: Tab) -> None:
    """A figure from a notebook that failed would mean nothing."""
    tab.run_all()
    if problems := tab.problems():
        raise SystemExit("\n".join(["The notebook did not run properly:", *problems]))
