"""Makes the ipywidgets of one view, and closes them together."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import ipywidgets

from vpc_widgets.charts.legend import palette_css


@cache
def style_sheet() -> str:
    rules = files(__package__).joinpath("look.css").read_text(encoding="utf-8")
    return f"<style>{palette_css()}{rules}</style>"


class Kit:
    """Parts are styled by CSS class and share their layout and style models, which opens a third as many."""

    def __init__(self) -> None:
        self._layout = ipywidgets.Layout()
        self._styles: dict[type, ipywidgets.Widget] = {}
        self._parts: list[ipywidgets.Widget] = []

    def make(self, kind: Any, css: str = "", **traits: Any) -> Any:
        if style := kind.class_traits().get("style"):
            if style.klass not in self._styles:
                self._styles[style.klass] = style.klass()
            traits["style"] = self._styles[style.klass]
        part = kind(layout=self._layout, _dom_classes=css.split(), **traits)
        self._parts.append(part)
        return part

    def html(self, css: str, value: str = "") -> Any:
        return self.make(ipywidgets.HTML, css, value=value)

    def box(self, css: str, children: Iterable[ipywidgets.Widget] = ()) -> Any:
        return self.make(ipywidgets.Box, css, children=tuple(children))

    def button(self, label: str, action: Callable[[], None], css: str = "vw-button") -> Any:
        button = self.make(ipywidgets.Button, css, description=label)
        button.on_click(lambda _: action())
        return button

    def close(self, *others: ipywidgets.Widget) -> None:
        for part in (*reversed(self._parts), *others):
            _close(part)
        self._parts.clear()


def _close(value: object) -> None:
    """A widget's own `close` leaves its children, layout and scales open."""
    if isinstance(value, ipywidgets.Widget) and value.comm is not None:
        value.close()
        _close([getattr(value, key) for key in value.keys])
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _close(item)


def set_class(part: ipywidgets.DOMWidget, name: str, wanted: bool) -> None:
    (part.add_class if wanted else part.remove_class)(name)
