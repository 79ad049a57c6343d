"""The examples in docs/api.md run as they are written."""

import re
import shlex
from pathlib import Path

from vpc_widgets.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    assert len(names["coarse"].table) == 12

    names["observed"].to_csv("obs.csv", index=False)
    names["simulated"].query("REP <= 50").to_csv("sim.tab", sep=" ", index=False)
    assert main(shlex.split(re.search(r"```sh\nvpc-widgets (.*)", PAGE)[1])) == 0
    assert {path.name for path in tmp_path.glob("vpc.*")} == {"vpc.pdf", "vpc.csv", "vpc.png"}
