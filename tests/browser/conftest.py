"""One server and one browser serve all the browser tests of a process."""

import os

import pytest

from tests.browser.harness import Tab, chromium, chromium_path, course_server


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The browser tests need `chromium` on PATH (on Debian: apt-get install chromium).")
    with chromium() as context:
        yield context


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with course_server(tmp_path_factory.mktemp("course")) as running:
        yield running


@pytest.fixture
def tab(browser, server):
    (server.folder / ".vpc-widgets/progress.json").unlink(missing_ok=True)  # each test is a new learner
    with Tab(browser, server) as opened:
        yield opened


@pytest.fixture
def run_cells(tab):
    """Runs code cells in a new notebook, and returns the tab."""

    def run(*sources):
        tab.open_cells(*sources)
        tab.run_all()
        return tab

    return run
