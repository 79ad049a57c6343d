"""A Jupyter server extension that saves the course's widgets as still pictures.

A widget lives in its kernel, so a saved view of one reopens as "model not found".
"""

from functools import cache
from typing import Any

import nbformat

from vpc_widgets.limits import UPLOAD_MB

from .lessons import shipped_lessons
from .outputs import PICTURE, SUMMARY, VIEW, Json, course_outputs


def replace_views_with_stills(model: Json, **_: Any) -> None:
    """A pre-save hook. Should it fail, Jupyter logs the error and saves all the same."""
    if model.get("type") != "notebook":
        return
    live = [(cell, output) for cell, output in course_outputs(model["content"]) if VIEW in output["data"]]
    # All views go first: a lesson that cannot be read should cost pictures, not leave dead views.
    for _cell, output in live:
        del output["data"][VIEW]
    for cell, output in live:
        # A notebook may hold any text as a list of lines.
        if stills := _shipped_stills().get("".join(output["data"][SUMMARY])):
            # Two pictures can share a summary, as on a linear and a log axis.
            still = stills.get("".join(cell["source"])) or next(iter(stills.values()))
            output["data"][PICTURE] = still["data"][PICTURE]
            output["metadata"] |= still["metadata"]


@cache
def _shipped_stills() -> dict[str, dict[str, Json]]:
    """The outputs with a picture, by their summary and then by their cell's source."""
    stills: dict[str, dict[str, Json]] = {}
    for lesson in shipped_lessons():
        for cell, output in course_outputs(nbformat.read(lesson, as_version=4)):
            if PICTURE in output["data"]:
                stills.setdefault(output["data"][SUMMARY], {})[cell["source"]] = output
    return stills


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(replace_views_with_stills)
    # An upload is one websocket message, and Tornado drops any over 10 MiB without a word.
    server.web_app.settings.setdefault("websocket_max_message_size", (UPLOAD_MB + 1) * 2**20)
