import nbformat
import pytest

from vpc_widgets.course import lessons, saving


@pytest.fixture
def write_notebook():
    """Writes a notebook of cells, each given whole or as its code."""

    def write(path, *cells, **metadata):
        cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=metadata), path)
        return path

    return write


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """An empty folder that stands for the package's lessons."""
    folder = tmp_path / "shipped"
    folder.mkdir()
    monkeypatch.setattr(lessons, "LESSONS", folder)
    saving._shipped_stills.cache_clear()
    yield folder
    saving._shipped_stills.cache_clear()
