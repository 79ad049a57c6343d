import numpy as np
import pytest
from studies import shuffled, study

import vpc_widgets as vw

OBSERVED, SIMULATED = study()


def changed(frame, row, column, value):
    frame = frame.astype({column: object if isinstance(value, str) else float})
    frame.loc[row, column] = value
    return frame


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"quantiles": (5, 50, 95)}, r"quantiles=5 is outside \(0, 1\)"),
        ({"quantiles": (0.5, np.nan)}, "quantiles=nan"),
        ({"quantiles": ()}, "quantiles=.* is empty"),
        ({"interval": 90}, "interval=90 is outside"),
        ({"bins": [0, 6, 2]}, r"bins=\[0.0, 6.0, 2.0\] is not a list of rising edges"),
        ({"bins": [0, np.inf]}, "bins holds inf"),
        ({"bins": 0}, "bins=0 is out of range"),
        ({"bins": "pretty"}, "bins='pretty' is not known. Choose one of 'auto'"),
        ({"bins": [20, 30]}, "holds no observation. Give edges that cover 0.5 to 12"),
        ({"stratify": "SEX"}, "stratify='SEX' is not a column .* Choose from ID, TIME"),
        ({"stratify": "DV"}, "stratify='DV' differs between the replicates"),
        ({"x": "TAD"}, "x='TAD' is not a column"),
        ({"y": "CONC"}, "y='CONC' is not a column"),
        ({"replicate": "N"}, "replicate='N' is not a column"),
        ({"y": "PRED"}, "PRED of the simulated table is the same in every replicate"),
        ({"correction": "pred"}, "correction='pred' is not known"),
        ({"lower_bound": 1}, "lower_bound=1 has no effect"),
        ({"correction": "linear", "lower_bound": 99}, "No observation .* PRED at or below"),
        ({"lloq": np.nan}, "lloq=nan"),
        ({"lloq": 5, "uloq": 1}, "is not below uloq"),
        ({"lloq": 1, "outcome": "count"}, "lloq=1 does not apply"),
        ({"outcome": "count"}, "needs whole numbers"),
        ({"outcome": "categorical"}, "distinct values"),
        ({"convention": "sas"}, "convention='sas'"),
        ({"endpoint": 2}, "endpoint=2 matches no observation"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        vw.vpc(OBSERVED, SIMULATED, **options)


BAD_TABLES = {
    "no observed value column": (OBSERVED.drop(columns="DV"), SIMULATED),
    "no time column": (OBSERVED, SIMULATED.drop(columns="TIME")),
    "no subject column": (OBSERVED.drop(columns="ID"), SIMULATED),
    "has no rows": (OBSERVED.iloc[:0], SIMULATED),
    "only one replicate": (OBSERVED, SIMULATED[SIMULATED.REP == 1]),
    "look swapped": (SIMULATED, OBSERVED),
    r"DV is nan at ID=1, TIME=1 \(the simulated table, row 145\)": (
        OBSERVED,
        changed(SIMULATED, 145, "DV", np.nan),
    ),
    "DV is inf at": (OBSERVED, changed(SIMULATED, 145, "DV", np.inf)),
    "row 3: column DV holds 'haemolysed'": (changed(OBSERVED, 3, "DV", "haemolysed"), SIMULATED),
    "row 3: column DV holds 'inf'": (changed(OBSERVED, 3, "DV", np.inf), SIMULATED),
    "row 3: column TIME holds 'noon'": (changed(OBSERVED, 3, "TIME", "noon"), SIMULATED),
    "row 3: a sample has no finite TIME": (changed(OBSERVED, 3, "TIME", np.nan), SIMULATED),
    "ID=1, TIME=4 .* is simulated, but is not in": (changed(OBSERVED, 3, "TIME", 4.01), SIMULATED),
    "ID=24, TIME=0.5 .* has no simulated value": (OBSERVED, SIMULATED[SIMULATED.ID < 24]),
    "ID=24, TIME=12, replicate 1 has 1 and replicate 30 has 0": (OBSERVED, SIMULATED.iloc[:-1]),
    "row 500: column TIME holds 'x'": (OBSERVED, changed(SIMULATED, 500, "TIME", "x")),
    "the replicates differ": (OBSERVED, shuffled(changed(SIMULATED, 500, "TIME", 3.0))),
    "same in every replicate": (OBSERVED, SIMULATED.assign(DV=np.tile(OBSERVED.DV, 30))),
    "columns DV and dv are ambiguous": (OBSERVED.assign(dv=1.0), SIMULATED),
}


@pytest.mark.parametrize("message", BAD_TABLES)
def test_bad_tables(message):
    with pytest.raises(ValueError, match=message):
        vw.vpc(*BAD_TABLES[message])


def test_strata_must_be_the_same_in_both_tables():
    with pytest.raises(ValueError, match=r"has DOSE=100, but 50 in the simulated table"):
        vw.vpc(OBSERVED, SIMULATED.assign(DOSE=50), stratify="DOSE")
