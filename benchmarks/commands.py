"""Time the import, each command, and the reading of each file format."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine_study import machine, study

import vpc_widgets as vw


def seconds(action: Callable[[], object], runs: int = 3) -> float:
    """The best of a few runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    observed, simulated = study(600, 1000)
    print(f"{machine()}\n\n| What | Seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        observed.to_csv(folder / "observed.csv", index=False)
        formats = {
            "comma.csv": {},
            "semicolon.csv": {"sep": ";", "decimal": ","},
            "tab.tsv": {"sep": "\t"},
            "spaces.tab": {"sep": " ", "float_format": "%.4E"},
            "packed.csv.gz": {"compression": {"method": "gzip", "compresslevel": 1}},
            "packed.csv.zip": {},
        }
        for name, options in formats.items():
            simulated.to_csv(folder / name, index=False, **options)
            print(
                f"| Read {name}, 600,000 rows | {seconds(partial(vw.read_table, folder / name)):.2f} |",
                flush=True,
            )
        simulated[:60_000].to_excel(folder / "book.xlsx", index=False)
        print(
            f"| Read book.xlsx, 60,000 rows | {seconds(partial(vw.read_table, folder / 'book.xlsx'), 1):.2f} "
            "|"
        )

        def run(*arguments: str) -> None:
            subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)

        for code in ("import vpc_widgets", "import vpc_widgets as vw; vw.vpc"):
            print(f"| `python -c '{code}'` | {seconds(partial(run, '-c', code)):.2f} |")
        check = "check observed.csv comma.csv"
        for command in ("--help", check, f"{check} --plot vpc.pdf", "key", "export pages"):
            taken = seconds(partial(run, "-m", "vpc_widgets", *command.split()), 1)
            print(f"| `vpc-widgets {command}` | {taken:.2f} |", flush=True)


if __name__ == "__main__":
    main()
