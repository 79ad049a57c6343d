"""The head start for a lesson's first plot leaves nothing behind, and costs other notebooks nothing."""

import gc

import bqplot
import pytest

import vpc_widgets as vw
from vpc_widgets.charts import first_plot


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(first_plot.time, "sleep", taken.append)
    return taken


def show(output):
    output._repr_mimebundle_()


def test_only_the_output_after_the_first_plot_waits(pauses):
    usual = gc.get_threshold()
    for output in (vw.begin(), vw.begin(), vw.ask("band-holds"), vw.widgets.Anatomy()):
        show(output)
    assert not pauses
    assert gc.get_threshold() != usual
    show(vw.widgets.Anatomy())
    show(vw.widgets.Anatomy())
    assert len(pauses) == 1
    assert gc.get_threshold() == usual


def test_a_notebook_that_is_no_lesson_never_waits(pauses):
    show(vw.widgets.Anatomy())
    show(vw.widgets.Anatomy())
    assert not pauses


def test_the_model_that_loads_bqplot_is_one_of_its_own():
    ours, theirs = first_plot._AnyBqplotModel(), bqplot.Tooltip()
    assert (ours._model_module, ours._model_name) == (theirs._model_module, theirs._model_name)
