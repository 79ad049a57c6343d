import numpy as np
import pytest

import vpc_widgets as vw

TIMES = [0.5, 1, 2, 4, 6, 8, 12, 24]
MODEL = vw.Model(vw.iv_bolus, {"CL": 3, "V": 30}, {"CL": 0.25}, vw.ResidualError(0.2, 0.15))


def test_layout():
    design = vw.Design.regular(2, 300, [0, 10], covariates={"GROUP": ["a", "b"]})
    table = vw.simulate(MODEL, design, replicates=2)
    assert list(table) == ["REP", "ID", "TIME", "DV", "PRED", "GROUP"]
    assert table.REP.tolist() == [1] * 4 + [2] * 4
    assert table.ID.tolist() == [1, 1, 2, 2] * 2
    assert table.GROUP.tolist() == ["a", "a", "b", "b"] * 2
    np.testing.assert_allclose(table.PRED, [10, 10 / np.e] * 4)
    assert table.equals(vw.simulate(MODEL, design, replicates=2))
    assert not table.equals(vw.simulate(MODEL, design, replicates=2, seed=2))


@pytest.mark.parametrize("subjects", [2, 12, 60])
def test_a_regular_design_gets_one_bin_for_each_time(subjects):
    design = vw.Design.regular(subjects, 320, TIMES)
    table = vw.vpc(vw.simulate(MODEL, design, seed=2), vw.simulate(MODEL, design, 20), quantiles=0.5).table
    assert table.x_median.tolist() == TIMES
    assert (table.n == subjects).all()


def test_a_covariate_may_not_replace_a_column():
    with pytest.raises(ValueError, match="covariate named 'DV'"):
        vw.simulate(MODEL, vw.Design.regular(2, 300, [1], covariates={"DV": 1}))
