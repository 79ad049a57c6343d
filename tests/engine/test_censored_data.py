import numpy as np
import pytest
from studies import EDGES, VALUES, assert_same, study, with_doses, without

import vpc_widgets as vw

OBSERVED, SIMULATED = study()
LOW, HIGH = OBSERVED.DV < 1, OBSERVED.DV > 10
CLEAN = vw.vpc(OBSERVED, SIMULATED, bins=EDGES, lloq=1)
ZEROED = OBSERVED.assign(DV=OBSERVED.DV.mask(LOW, 0))


def written(cell):
    return OBSERVED.assign(DV=OBSERVED.DV.astype(object).mask(LOW, cell))


@pytest.mark.parametrize(
    ("observed", "options"),
    [
        (written("BLQ"), {"lloq": 1}),
        (written("< 1"), {}),
        (ZEROED.assign(BLQ=1 * LOW, MDV=1 * LOW), {"lloq": 1}),
        (ZEROED.assign(BLQ=1 * LOW, EVID=2 * LOW), {"lloq": 1}),
        (OBSERVED.assign(DV=OBSERVED.DV.mask(LOW, 1), CENS=1 * LOW), {"lloq": 1}),
        (written(np.nan).assign(FLAG=np.where(LOW, "yes", "no")), {"lloq": 1, "censored": "FLAG"}),
        (ZEROED.assign(BLQ=LOW, LLOQ=np.where(LOW, 1, np.nan)), {}),
        (OBSERVED.assign(LIMIT=1.0), {"lloq": "LIMIT"}),
        (with_doses(OBSERVED), {"lloq": 1}),
    ],
)
def test_every_way_to_write_a_censored_sample(observed, options):
    assert_same(vw.vpc(observed, SIMULATED, bins=EDGES, **options), CLEAN)


def test_rows_marked_missing_in_both_tables_count_if_they_were_simulated():
    observed = ZEROED.assign(BLQ=1 * LOW, MDV=1 * LOW)
    assert_same(vw.vpc(observed, SIMULATED.assign(MDV=np.tile(observed.MDV, 30)), bins=EDGES, lloq=1), CLEAN)
    assert_same(vw.vpc(observed, SIMULATED.assign(MDV=1 * (SIMULATED.DV < 1)), bins=EDGES, lloq=1), CLEAN)


def test_the_upper_limit():
    flagged = OBSERVED.assign(DV=OBSERVED.DV.clip(1, 10), CENS=1 * LOW - 1 * HIGH)
    result = vw.vpc(flagged, SIMULATED, bins=1, lloq=1, uloq=10)
    assert result.censored.category.tolist() == ["below_lloq", "above_uloq"]
    assert result.censored.observed.tolist() == [LOW.mean(), HIGH.mean()]
    assert result.table.observed.isna().tolist() == [True, False, True]


def test_a_limit_for_each_sample():
    limit = OBSERVED.DOSE / 50
    fractions = vw.vpc(OBSERVED.assign(LOQ=limit), SIMULATED, bins=1, lloq="LOQ").censored
    assert fractions.observed[0] == (limit > OBSERVED.DV).mean()
    below = SIMULATED.DV < SIMULATED.DOSE / 50
    assert fractions.sim_median[0] == pytest.approx(below.groupby(SIMULATED.REP).mean().median())


@pytest.mark.parametrize("observed", [written("BLQ"), ZEROED.assign(CENS=1 * LOW)])
def test_flags_without_a_limit_ask_for_it(observed):
    with pytest.raises(ValueError, match=r"limit is not known\. Give it with lloq="):
        vw.vpc(observed, SIMULATED)


@pytest.mark.parametrize("placeholders", [False, True])
def test_censored_samples_that_were_never_simulated_truncate_both_sides(placeholders):
    kept = without(SIMULATED, OBSERVED[LOW])
    simulated = SIMULATED.assign(MDV=np.tile(1 * LOW, 30), DV=kept.DV).fillna(0) if placeholders else kept
    result = vw.vpc(written("<1"), simulated, bins=1, quantiles=0.05)
    by_replicate = kept[kept.DV >= 1].groupby("REP").DV.quantile(0.05)
    expected = [OBSERVED.DV[~LOW].quantile(0.05), *by_replicate.quantile([0.05, 0.5, 0.95])]
    np.testing.assert_allclose(result.table.loc[0, VALUES].astype(float), expected)
    assert result.censored.empty
    assert "never simulated" in result.report()


def test_a_likelihood_in_pred_does_not_reach_the_correction():
    options = {"bins": EDGES, "lloq": 1, "correction": "linear"}
    result = vw.vpc(OBSERVED.assign(PRED=OBSERVED.PRED.mask(LOW, 0.03)), SIMULATED, **options)
    assert_same(result, vw.vpc(OBSERVED, SIMULATED, **options))
    assert "judged before correcting" in result.report()
