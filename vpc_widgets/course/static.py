"""The course as web pages that need no server, script or network."""

import re
from collections.abc import Callable, Iterator
from html import escape
from pathlib import Path

import nbformat
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from .files import write_whole
from .lessons import shipped_lessons
from .outputs import PICTURE, SUMMARY, Json
from .prose import cells_by_kind, without_running

WHOLE_COURSE = "whole-course.html"
_LINK_TO_LESSON = re.compile(r'href="([\w-]+)\.ipynb[^"]*"')


def export_course(folder: Path) -> list[Path]:
    """Writes a page for each lesson, and then one that holds them all. Overwrites nothing."""
    lessons = {lesson.stem: _lesson_html(lesson) for lesson in shipped_lessons()}
    pages = {
        folder / f"{name}.html": _page(title, _link(body, lambda name: f"{name}.html"))
        for name, (title, body) in lessons.items()
    }
    everything = "".join(body for _, body in lessons.values())
    pages[folder / WHOLE_COURSE] = _page("The visual predictive check", _link(everything, "#{}".format))
    if taken := [path for path in pages if path.exists()]:
        raise OSError(f"{taken[0]} exists already, so nothing was written. Name another folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, page in pages.items():
            write_whole(path, page.encode())
    except OSError as error:
        raise OSError(f"Cannot write to {folder}: {error.strerror}. Name another folder.") from error
    return list(pages)


def _page(title: str, body: str) -> str:
    style = Path(__file__).with_name("static.css").read_text("utf-8")
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n{body}</html>\n"
    )


def _link(html: str, address_of: Callable[[str], str]) -> str:
    return _LINK_TO_LESSON.sub(lambda link: f'href="{address_of(link[1])}"', html)


def _lesson_html(path: Path) -> tuple[str, str]:
    """Its title, and its content."""
    notebook = nbformat.read(path, as_version=4)
    title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
    return title, f'<article id="{path.stem}">\n{"".join(_blocks(notebook))}</article>\n'


def _blocks(notebook: Json) -> Iterator[str]:
    for cell, in_code in cells_by_kind(notebook):
        if cell["cell_type"] == "markdown":
            yield _markdown(cell["source"])
        elif in_code:  # elsewhere a cell only calls up a widget
            yield f'<pre class="code">{escape(cell["source"])}</pre>\n'
        yield from map(_output_html, cell.get("outputs", ()))


def _output_html(output: Json) -> str:
    data = output.get("data", {})
    if PICTURE in data:
        about = output["metadata"].get(PICTURE, {})
        alt = escape(about.get("alt", data[SUMMARY]))
        width = f' width="{about["width"]}"' if "width" in about else ""
        return f'<img alt="{alt}"{width} src="data:{PICTURE};base64,{data[PICTURE].strip()}">\n'
    if "text/markdown" in data:
        return f'<div class="questions">{_markdown(data["text/markdown"])}</div>\n'
    words = without_running(output.get("text") or data.get(SUMMARY, ""))
    return f"<pre>{escape(words)}</pre>\n" if words.strip() else ""


def _markdown(source: str) -> str:
    renderer = _MathMLRenderer(escape=False, exclude_anchor_links=True)
    return MarkdownWithMath(renderer=renderer).render(without_running(source))


class _MathMLRenderer(IPythonRenderer):
    """Browsers draw MathML themselves, where LaTeX would need a script and its fonts."""

    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        return convert(body, display="block")
