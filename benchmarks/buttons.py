"""Time every button, tick box and menu of every widget, from the press to the repaint."""

import time
from pathlib import Path
from statistics import median

from course_session import course_session, lesson_names, lesson_parser, run_without_problems
from slider import STOPWATCH

from tests.browser.harness import Tab

PRESSABLE = (
    ":is(.vw-head, .vw-controls, .vw-table) :is(button:not(.mod-active), input[type=checkbox], select)"
)
SHOWN = 12


def press(tab: Tab, widget, control) -> float | None:
    """Milliseconds, or None if no plot changed."""
    widget.evaluate(STOPWATCH)
    if control.evaluate("element => element.tagName") == "SELECT":
        control.dispatch_event("mousedown")
        control.select_option(index=1)
    else:
        control.click()
    time.sleep(0.1)
    return tab.page.evaluate("readStopwatch()")


def main() -> None:
    times = []
    with course_session() as (browser, server):
        for name in lesson_parser(__doc__).parse_args().lessons or lesson_names():
            with Tab(browser, server) as tab:
                tab.open(name)
                run_without_problems(tab)
                for widget in tab.widgets.all():
                    tab.show(widget)
                    title = widget.locator(".vw-title").inner_text()
                    for control in widget.locator(PRESSABLE).element_handles():
                        if control.is_visible():
                            label = control.evaluate("e => e.innerText || e.labels[0].innerText").split("\n")[
                                0
                            ]
                            if (taken := press(tab, widget, control)) is not None:
                                times.append((taken, Path(name).stem[:2], title, label))
    print("| Lesson | Widget | Control | ms |\n|---|---|---|---|")
    for taken, *place in sorted(times, reverse=True)[:SHOWN]:
        print(f"| {' | '.join(place)} | {taken:.0f} |")
    print(
        f"\nThe slowest of {len(times)} presses that changed a plot. Median "
        f"{median(t[0] for t in times):.0f} ms."
    )


if __name__ == "__main__":
    main()
