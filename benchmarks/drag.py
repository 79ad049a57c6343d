"""Drag a slider to and fro with the mouse, and time the kernel's answer to each move that is sent."""

import argparse
import math
import time
from statistics import median, quantiles

from course_session import course_session, run_without_problems
from slider import HEADLINE

from tests.browser.harness import Tab

WIDGETS = (HEADLINE, "vw.widgets.HiddenSubgroups()")
MOVES, MOVES_A_SWEEP = 360, 60
LISTEN = """() => {
  const sent = new Map();
  window.roundTrips = [];
  jupyterapp.shell.currentWidget.sessionContext.session.kernel.anyMessage.connect((_, {msg, direction}) => {
    const start = sent.get(msg.parent_header.msg_id);
    if (direction === "send") sent.set(msg.header.msg_id, performance.now());
    else if (start && msg.content.execution_state === "idle") roundTrips.push(performance.now() - start);
  });
}"""


def drag(tab: Tab) -> tuple[list[float], float]:
    """The milliseconds of each round trip, and the seconds that the drag took."""
    slider, mouse = tab.sliders()[0], tab.page.mouse
    slider.track.locator(".noUi-handle").hover()
    track = slider.track.bounding_box()
    tab.page.evaluate(LISTEN)
    mouse.down()
    start = time.perf_counter()
    for move in range(MOVES):  # the browser takes one for each frame
        along = math.acos(math.cos(math.pi * move / MOVES_A_SWEEP)) / math.pi
        mouse.move(track["x"] + along * track["width"], track["y"])
    seconds = time.perf_counter() - start
    mouse.up()
    tab.settle()
    return tab.page.evaluate("roundTrips"), seconds


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print("| Widget | Updates a second | Median, ms | 95th percentile, ms |\n|---|---|---|---|")
    with course_session() as (browser, server):
        for widget in WIDGETS:
            with Tab(browser, server) as tab:
                tab.open_cells(f"import vpc_widgets as vw\n{widget}")
                run_without_problems(tab)
                times, seconds = drag(tab)
            slow = quantiles(times, n=20)[-1]
            print(f"| {widget} | {len(times) / seconds:.0f} | {median(times):.0f} | {slow:.0f} |")


if __name__ == "__main__":
    main()
