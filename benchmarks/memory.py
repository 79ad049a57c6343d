"""Measure each lesson's kernel after one and ten runs, and everything after taking lessons by their links."""

from pathlib import Path

import psutil
from course_session import count, course_session, lesson_names, lesson_parser, run_without_problems

from tests.browser.harness import Tab

CORE_LESSONS = 7


def megabytes(processes: list[psutil.Process]) -> int:
    """Resident memory. A library that the processes share counts in each, so a sum errs on the high side."""
    return round(sum(process.memory_info().rss for process in processes) / 1e6)


def main() -> None:
    parser = lesson_parser(__doc__, default="every lesson, and 00 to 06 by links")
    parser.add_argument("--runs", type=count, default=10, help="in each kernel (default: %(default)s)")
    arguments = parser.parse_args()
    chosen = arguments.lessons
    with course_session() as (browser, server):
        jupyter = psutil.Process(server.process.pid)
        print(f"| Lesson | Kernel after 1 run, MB | After {arguments.runs} runs, MB |\n|---|---|---|")
        for name in chosen or lesson_names():
            with Tab(browser, server) as tab:
                tab.open(name)
                sizes = []
                for _ in range(arguments.runs):
                    run_without_problems(tab)
                    sizes.append(megabytes(jupyter.children(recursive=True)))
            print(f"| {Path(name).stem} | {sizes[0]} | {sizes[-1]} |", flush=True)

    first, *rest = chosen or lesson_names()[:CORE_LESSONS]
    with course_session() as (browser, server), Tab(browser, server) as tab:
        tab.open(first)
        run_without_problems(tab)
        for name in rest:
            if not tab.link_to(name).count():
                raise SystemExit(
                    f"No link leads to {name}. For the total, name lessons that follow in order."
                )
            tab.follow_link(name)
            run_without_problems(tab)
        jupyter = psutil.Process(server.process.pid)
        kernels = jupyter.children(recursive=True)
        print(
            f"\nAfter {1 + len(rest)} lessons by their links: {megabytes([jupyter, *kernels])} MB in all, "
            f"of which the server {megabytes([jupyter])} MB"
        )


if __name__ == "__main__":
    main()
