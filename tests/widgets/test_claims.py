import importlib
from pathlib import Path

import pytest

from tests.widgets.catalogue import WIDGETS
from tests.widgets.claims import CLAIMS

for module in sorted(Path(__file__).parent.glob("claims_*.py")):
    importlib.import_module(f"tests.widgets.{module.stem}")


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_the_claim_holds_over_200_studies(claim):
    low, high = claim.mean or (0.9, 1)
    assert low <= claim.average() <= high


@pytest.mark.parametrize("widget", WIDGETS)
def test_every_preset_has_a_claim(widget):
    assert widget.presets
    assert set(widget.presets) <= {str(claim.preset) for claim in CLAIMS if claim.widget is widget}
