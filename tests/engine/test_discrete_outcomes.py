import numpy as np
import pytest
from studies import VALUES, study

import vpc_widgets as vw

OBSERVED, SIMULATED = (table.assign(DV=np.floor(table.DV)) for table in study())


def test_counts_fall_in_classes_that_cover_every_value():
    table = vw.vpc(OBSERVED, SIMULATED, outcome="count", bins=1).table
    assert table.category.iloc[0] == "0"
    assert table.observed.sum() == pytest.approx(1)
    tail = int(table.category.iloc[-1].removeprefix("≥"))
    assert table.observed.iloc[-1] == (tail <= OBSERVED.DV).mean()
    by_replicate = (tail <= SIMULATED.DV).groupby(SIMULATED.REP).mean()
    assert table.sim_upper.iloc[-1] == pytest.approx(by_replicate.quantile(0.95))


def test_categories_may_be_text():
    numbered = [t.assign(DV=np.digitize(t.DV, [2, 6])) for t in (OBSERVED, SIMULATED)]
    named = [t.assign(DV=np.array(["mild", "moderate", "severe"])[t.DV]) for t in numbered]
    found, expected = (vw.vpc(*tables, outcome="categorical").table for tables in (named, numbered))
    assert found.category[:3].tolist() == ["mild", "moderate", "severe"]
    assert found[VALUES].equals(expected[VALUES])
    with pytest.raises(ValueError, match="Code the categories alike"):
        vw.vpc(named[0], numbered[1], outcome="categorical")


def test_a_category_that_only_the_model_gives_is_a_departure():
    tables = OBSERVED.assign(DV=OBSERVED.DV.clip(0, 1)), SIMULATED.assign(DV=SIMULATED.DV.clip(0, 2))
    result = vw.vpc(*tables, outcome="categorical", bins=1)
    assert result.table.observed.iloc[-1] == 0
    assert result.table.departure.iloc[-1] < 0
    assert "fraction with DV = 2 is 0, " in result.report()
