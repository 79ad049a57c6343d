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


def test_the_models_that_load_bqplot_are_its_own():
    theirs = {model._model_module: model._model_name for model in (bqplot.Tooltip(), bqplot.LinearScale())}
    assert theirs == first_plot.A_MODEL_OF_EACH_MODULE
