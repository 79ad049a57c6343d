"""Time Run All to the first plot in each lesson, beside a notebook with one bare bqplot line."""

from pathlib import Path
from statistics import median

from course_session import BARE_LINE, count, course_session, lesson_names, lesson_parser

from tests.browser.harness import Tab

# Run All leaves the page at its end, so the first plot is brought into view as soon as it exists.
SECONDS_TO_FIRST_PLOT = """async () => {
  const start = performance.now();
  jupyterapp.commands.execute("notebook:run-all-cells");
  while (performance.now() - start < 60000) {
    const figure = document.querySelector(".bqplot.figure");
    figure?.scrollIntoView({block: "nearest"});
    const drawn = figure?.querySelector(harness.SHAPES);
    await harness.frame();
    if (drawn) return (performance.now() - start) / 1000;
  }
  throw new Error("No plot appeared.");
}"""


def first_plot(tab: Tab) -> float:
    tab.settle()
    return tab.page.evaluate(SECONDS_TO_FIRST_PLOT)


def main() -> None:
    parser = lesson_parser(__doc__)
    parser.add_argument("--runs", type=count, default=3, help="each in a new kernel (default: %(default)s)")
    arguments = parser.parse_args()
    with course_session() as (browser, server):

        def time_both(name: str) -> tuple[float, float]:
            with Tab(browser, server) as tab:
                tab.open(name)
                lesson = first_plot(tab)
            with Tab(browser, server) as tab:
                tab.open_cells(f"{BARE_LINE}figure")
                return lesson, first_plot(tab)

        names = arguments.lessons or lesson_names()
        time_both(names[0])  # fills the caches of the disk and the browser
        print("| Lesson | Median, s | Bare line, s | Ratio |\n|---|---|---|---|")
        for name in names:
            lesson, bare = map(median, zip(*(time_both(name) for _ in range(arguments.runs)), strict=True))
            print(f"| {Path(name).stem} | {lesson:.2f} | {bare:.2f} | {lesson / bare:.2f} |", flush=True)


if __name__ == "__main__":
    main()
