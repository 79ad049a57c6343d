"""How each kind of mark is expressed in bqplot."""

import math
from dataclasses import replace
from typing import Any

import bqplot
import ipywidgets
import numpy as np

from vpc_widgets.arguments import Floats
from vpc_widgets.charts.chart import Band, Chart, Handles, Labels, Line, Mark, Strips
from vpc_widgets.charts.styles import Style

Scales = dict[str, bqplot.Scale]


def css_colour(style: Style) -> str:
    return f"var(--vw-{style.colour})"


def kind(mark: Mark) -> object:
    """Marks of one kind differ only in their data, so one bqplot mark can show any of them."""
    return type(mark), replace(mark.style, label=""), getattr(mark, "align", None)


def data(chart: Chart, mark: Mark) -> dict[str, Any]:
    if isinstance(mark, Band):
        x, lower, upper = chart.place(mark.x, mark.lower, mark.upper)
        lower, upper = np.where(np.isnan(x + lower + upper), np.nan, [lower, upper])
        return {"x": np.nan_to_num(x), "y": np.array([lower, upper])} if x.size else {"x": x, "y": x}
    x, y = chart.place(mark.x, mark.y)
    drawn = ~np.isnan(x + y)
    if isinstance(mark, Labels):
        return {"x": x, "y": y, "text": np.array(mark.texts, dtype=str)}
    if isinstance(mark, Line):
        return _curves(x, y, drawn) if mark.style.shape else {"x": np.nan_to_num(x), "y": y}
    x, y = x[drawn], y[drawn]
    if mark.style.shape == "dot":
        # One path of round-capped points repaints many times faster than as many scatter elements.
        return {"x": np.repeat(x, 2), "y": np.column_stack([y, np.full(y.size, np.nan)]).ravel()}
    return {"x": x, "y": y}


def _curves(x: Floats, y: Floats, drawn: np.ndarray) -> dict[str, Floats]:
    """A row for each unbroken run, padded with its last point: bqplot cannot skip a line's marker."""
    starts, stops = np.flatnonzero(np.diff(np.r_[False, drawn, False])).reshape(-1, 2).T
    rows = np.minimum(starts[:, None] + np.arange((stops - starts).max(initial=0)), stops[:, None] - 1)
    if len(rows) < 2:
        return {"x": x[rows.ravel()], "y": y[rows.ravel()]}
    rows = np.hstack([rows, rows]) if rows.shape[1] == 1 else rows  # or bqplot would squeeze them into one
    return {"x": x[rows], "y": y[rows]}


def make(mark: Mark, scales: Scales, values: dict[str, Any]) -> bqplot.Mark:
    style = mark.style
    colour = css_colour(style)
    shared = {"scales": scales, "colors": [colour], "enable_hover": False, **values}
    area = round(style.size**2 * math.pi / 4)
    if isinstance(mark, Band):
        return bqplot.Lines(
            fill="between",
            fill_colors=[colour] * 2,
            fill_opacities=[style.opacity] * 2,
            stroke_width=style.width,
            **shared,
        )
    if isinstance(mark, Labels):
        return bqplot.Label(default_size=style.size, font_weight="normal", align=mark.align, **shared)
    if isinstance(mark, Line):
        return bqplot.Lines(
            line_style=style.dash,
            stroke_width=style.width,
            opacities=[style.opacity],
            marker=style.shape,
            marker_size=area,
            **shared,
        )
    if style.shape == "dot":
        return bqplot.Lines(stroke_width=style.size, opacities=[style.opacity], **shared)
    ring = style.shape == "ring"
    along = mark.along if isinstance(mark, Handles) else None
    return bqplot.Scatter(
        marker="circle" if ring else style.shape,
        fill=not ring,
        stroke_width=style.width * ring,
        default_size=area,
        opacities=[style.opacity],
        apply_clip=not ring,
        enable_move=along is not None,
        restrict_x=along == "x",
        restrict_y=along == "y",
        drag_size=1.6,
        **shared,
    )


def strip_data(chart: Chart, strips: Strips) -> dict[str, Floats]:
    left, right = chart.x.place(strips.left), chart.x.place(strips.right)
    low, high = chart.y.limits
    x = np.column_stack([left, left, right, right])
    return {"x": x.squeeze(), "y": np.tile([float(low), high, high, low], (len(x), 1)).squeeze()}


def make_strips(scales: Scales, values: dict[str, Floats], tip: ipywidgets.Widget) -> bqplot.Mark:
    # The style sheet finds strips by this colour, and tints the one under the pointer.
    return bqplot.Lines(
        scales=scales,
        colors=["var(--vw-strip)"],
        fill="inside",
        stroke_width=0,
        tooltip=tip,
        tooltip_style={"opacity": 1},
        **values,
    )
