import nbformat
import pytest

from vpc_widgets.course.static import WHOLE_COURSE, export_course


@pytest.fixture
def lesson(shipped, write_notebook):
    markdown, output = nbformat.v4.new_markdown_cell, nbformat.v4.new_output
    picture = output(
        "display_data",
        {"image/png": "AAAA", "text/plain": "summary"},
        metadata={"image/png": {"alt": 'σ < "1"'}},
    )
    write_notebook(
        shipped / "01-one.ipynb",
        markdown("# One\nIt is $x^2$. See [two](02-two.ipynb)."),
        nbformat.v4.new_code_cell("show_widget()", outputs=[picture]),
        markdown("## In code"),
        nbformat.v4.new_code_cell("print(1 < 2)", outputs=[output("stream", text="<True>")]),
    )


def test_a_page_has_pictures_formulas_links_and_only_the_code_to_read(lesson, tmp_path):
    page, whole = (path.read_text("utf-8") for path in export_course(tmp_path / "new/pages", {}))
    assert 'alt="σ &lt; &quot;1&quot;" src="data:image/png;base64,AAAA"' in page
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in page
    assert 'href="02-two.html"' in page
    assert 'href="#02-two"' in whole
    assert "print(1 &lt; 2)" in page
    assert "&lt;True&gt;" in page
    assert "show_widget" not in page


def test_nothing_is_overwritten(lesson, tmp_path):
    (tmp_path / WHOLE_COURSE).write_text("mine")
    with pytest.raises(OSError, match=f"{WHOLE_COURSE} exists already"):
        export_course(tmp_path, {})
    assert [path.read_text() for path in tmp_path.glob("*.html")] == ["mine"]


def test_a_file_in_place_of_the_folder_is_refused(lesson, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(OSError, match=r"Cannot write to .*notes.* Name another folder"):
        export_course(tmp_path / "notes", {})
