import base64
import re

import pandas as pd
import pytest

import vpc_widgets as vw
from vpc_widgets.widgets import own_data
from vpc_widgets.widgets.own_data_parts import sources

HOSTILE = '<b>it\'s "x"</b> $a$\\'


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    simulated = vw.example("simulated").query("REP <= 30")
    for name, table in (("o'bs.csv", vw.example("observed")), ("sim.csv.gz", simulated)):
        table.rename(columns={"KIDNEYS": HOSTILE}).replace("normal", "=1+1").to_csv(name, index=False)
    return tmp_path / "o'bs.csv", tmp_path / "sim.csv.gz"


@pytest.fixture
def view(files):
    shown = vw.widgets.OwnData().view()
    yield shown
    shown.close()


def upload(view, role, name, content):
    entry = {
        "name": name,
        "type": "",
        "size": len(content),
        "last_modified": 0,
        "content": memoryview(content),
    }
    view.uploads[role].set_state({"value": [entry]})


def run(code):
    names = {}
    exec(code, names)
    return names["result"].table


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"stratify": HOSTILE, "correction": "linear", "lloq": "0,5", "method": "natural", "count": 4},
        {"method": "edges", "edges": "0 1,5; 6 30", "x": "TIME", "uloq": 12},
    ],
)
def test_the_python_gives_the_same_table(view, files, choices):
    for role, path in zip(own_data.ROLES, files, strict=True):
        upload(view, role, path.name, path.read_bytes())
    view.widget.set(**choices)
    pd.testing.assert_frame_equal(run(view.widget.code()), view.widget.result().table, check_exact=True)


def test_the_python_of_the_example_runs(files):
    widget = vw.widgets.OwnData(stratify="DOSE")
    pd.testing.assert_frame_equal(run(widget.code()), widget.result().table, check_exact=True)


def test_other_bins_and_strata_neither_read_nor_pair_again(files, monkeypatch):
    widget = vw.widgets.OwnData(observed=files[0], simulated=files[1])
    before = widget.sentence
    monkeypatch.delattr(sources, "load")
    monkeypatch.delattr(own_data, "pair")
    widget.set(count=3, stratify="DOSE", correction="linear", lloq="1")
    assert len(widget.scene.charts) == 4 and widget.sentence != before


def test_a_bad_file_is_explained_and_the_other_is_kept(view, files):
    view.widget.set(stratify="KIDNEYS", correction="linear")
    view.paths["simulated"].value = str(files[1])
    assert "Now give the observed table" in view.widget.sentence
    upload(view, "observed", "<i>bad.csv", b"ID,TIME,DV\n1,0.5,oops\n")
    assert view.widget.scene.refused and "<i>bad.csv" in view.widget.sentence
    assert not any("<i>bad" in getattr(part, "value", "") for part in view.root.children)
    view.paths["observed"].value = str(files[0])
    assert view.widget.arguments() == {}
    view.widget.reset()
    assert "420 observations, 30 replicates" in view.widget.sentence


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"method": "edges", "edges": "0 x"}, "Put spaces between"),
        ({"method": "edges", "edges": "5 2"}, "not a list of rising edges"),
        ({"lloq": "nope"}, "“LLOQ” = 'nope' is not a column"),
        ({"lloq": "1,000"}, "could be 1.000 or 1000"),
        ({"y": "PRED"}, "replicate"),
        ({"observed": "missing.csv", "simulated": "missing.csv"}, "missing.csv cannot be read"),
    ],
)
def test_a_bad_choice_appears_in_the_widget(view, choices, message):
    view.widget.set(**choices)
    assert view.widget.scene.refused and message in view.widget.sentence


def test_many_strata_and_everything_censored_are_drawn():
    assert "The first 12 of 60 panels" in vw.widgets.OwnData(stratify="ID").sentence
    assert len(vw.widgets.OwnData(lloq=1000, axis="log").scene.charts) == 2


def test_the_downloads_are_those_of_the_choices_on_screen(view, files):
    view.widget.set(observed=files[0], simulated=files[1], stratify=HOSTILE)
    view.prepare.click()
    links = dict(re.findall(r'download="vpc\.(\w+)" href="[^,]+,([^"]+)"', view.takeaway.value))
    assert list(links) == ["png", "svg", "pdf", "csv", "txt", "py"]
    assert base64.b64decode(links["csv"]) == view.widget.result().as_file("csv")
    assert "<b>it" not in view.takeaway.value
    view.widget.count = 3
    assert not view.takeaway.value


def test_a_folder_lists_its_files(view, files):
    view.paths["observed"].value = str(files[0].parent)
    assert set(view.paths["observed"].options) == set(map(str, files))


def test_each_table_can_have_its_own_name_for_y():
    observed, simulated = (vw.example(role).rename(columns={"DV": role}) for role in own_data.ROLES)
    widget = vw.widgets.OwnData(observed=observed, simulated=simulated, y="observed", simulated_y="simulated")
    pd.testing.assert_frame_equal(widget.result().table, vw.widgets.OwnData().result().table)


def test_logged_data_are_not_given_the_linear_correction():
    observed, simulated = (vw.example(role).eval("DV = DV - 5\nPRED = PRED - 5") for role in own_data.ROLES)
    widget = vw.widgets.OwnData(observed=observed, simulated=simulated, correction="linear")
    assert "look like logarithms" in widget.sentence


def test_values_that_correction_leaves_out_are_counted():
    removed = (vw.example("observed").DV < 0.5).sum()
    assert (
        f"left out of the percentiles: {removed}."
        in vw.widgets.OwnData(lloq=0.5, correction="linear").sentence
    )
