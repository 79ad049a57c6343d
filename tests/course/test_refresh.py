import nbformat
import pytest

from vpc_widgets.course.refresh import main

SHOW_SWITCH = "import os; print(os.environ['VPC_WIDGETS_STILLS'])"


def test_the_same_sources_give_the_same_bytes(shipped, write_notebook):
    plain = write_notebook(shipped / "01.ipynb", SHOW_SWITCH, "1", "1")
    kernel = {"name": "my-env", "display_name": "Mine"}
    edited = write_notebook(shipped / "02.ipynb", SHOW_SWITCH, "1", "1", kernelspec=kernel, widgets={})
    assert main([]) == 0
    assert plain.read_bytes() == edited.read_bytes()
    notebook = nbformat.read(plain, as_version=4)
    assert notebook.cells[0].outputs[0].text == "1\n"
    assert len({cell.id for cell in notebook.cells}) == 3


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import ipywidgets; ipywidgets.IntSlider()", "no still"),
        ("import warnings; warnings.warn('mind this')", "This cell warns"),
    ],
)
def test_a_faulty_notebook_is_left_as_it_is(tmp_path, write_notebook, capsys, source, cause):
    path = write_notebook(tmp_path / "faulty.ipynb", source)
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert cause in capsys.readouterr().err
    assert path.read_bytes() == before


@pytest.mark.parametrize("content", ["", "[]", "{}", "x,y\n1,2"])
def test_what_is_no_notebook_is_refused_by_name(tmp_path, capsys, content):
    path = tmp_path / "table.ipynb"
    path.write_text(content)
    assert main([str(path)]) == 1
    assert "table.ipynb was left as it is. This is not a notebook" in capsys.readouterr().err
