import numpy as np
import pandas as pd
import pytest

from bayesbench.comparison.roles import Overrides
from bayesbench.papers.diagnosis.fit import GoodnessOfFit, with_moderated_spread
from bayesbench.papers.diagnosis.holdouts import single_holdout
from bayesbench.papers.diagnosis.soundness import leak_of
from bayesbench.papers.diagnosis.sources import read_subject
from bayesbench.papers.diagnosis.subject import CELL
from bayesbench.papers.diagnosis.table import check_arithmetic
from bayesbench.planning.selection import Selection
from tests.diagnosis.tables import subject
from tests.studies import bayesbench

INDEX = pd.MultiIndex.from_product(
    [[f"d{n:02}" for n in range(20)], ["A"], ["accuracy"]], names=CELL
)


def judged(rng, shifts=0.0, repeats=2):
    """Judge a column that is printed from one run, where runs scatter by 0.01."""
    runs = 0.8 + 0.01 * rng.standard_normal((repeats, len(INDEX)))
    ours = {"mean": runs.mean(axis=0), "spread": runs.std(axis=0, ddof=1), "repeats": repeats}
    measured = with_moderated_spread(pd.DataFrame(ours | {"rows": 300}, INDEX, dtype=float))
    printed = 0.8 + 0.01 * rng.standard_normal(len(INDEX)) + shifts
    fit = GoodnessOfFit(pd.DataFrame({"value": printed, "unit": 0.0001}, INDEX))
    return fit.judge(measured.assign(papers_repeats=1))


def test_two_repeats_suffice_to_pass_a_true_column_and_to_fail_a_shifted_one():
    rng = np.random.default_rng(0)
    true, shifted = ([judged(rng, shift) for _ in range(15)] for shift in (0.0, 0.025))
    assert all(each.fits for each in true) and not any(each.fits for each in shifted)
    assert sum(each.reproduced for each in true) >= 0.97 * 15 * len(INDEX)


@pytest.mark.parametrize(("n_far", "fits"), [(4, True), (8, False)])
def test_a_few_far_rows_are_left_out_and_many_are_not(n_far, fits):
    found = judged(np.random.default_rng(1), np.where(np.arange(20) < n_far, -0.3, 0))
    assert found.fits == fits and len(found.left_out) == 4 and found.reproduced <= 20 - n_far


@pytest.mark.parametrize(("tested", "share"), [(0.2, 0.2), (1 / 3, 1 / 3), (1, None)])
def test_whole_test_rows_give_a_single_holdout_away(tested, share):
    rng = np.random.default_rng(2)
    rows = dict(zip(INDEX.unique("dataset"), rng.integers(100, 900, len(INDEX)), strict=True))
    sizes = np.ceil(tested * np.array([*rows.values()])).astype(int)
    cells = pd.DataFrame(
        {"value": (rng.binomial(sizes, 0.8) / sizes).round(4), "unit": 1e-4}, INDEX
    )
    # A quarter of the datasets had more rows before the incomplete ones were dropped.
    either = {name: {n, n + 17 * (name < "d05")} for name, n in rows.items()}
    assert single_holdout(cells, either) == share
    assert single_holdout(cells.round(2).assign(unit=0.01), either) is None


def test_a_table_is_checked_against_itself(tmp_path):
    rows = "iris,0.900,0.800,0.905\nwine,0.700,0.800,0.600\nzoo,0.500,0.503,0.400\n"
    summary = "Mean,0.700,0.711,0.635\nW/D/L,,1/1/1,2/1/0\n"
    found = check_arithmetic(subject(tmp_path, f"data,NB,TAN,KDB\n{rows}{summary}").table)
    assert found == [
        "The cells rebuild 2 of 2 records if a draw is a difference of at most 0.005, and no other "
        "rule rebuilds more.",
        "2 of 3 printed means follow from the cells.",
        "TAN's mean is printed as 0.711; its cells give 0.701.",
    ]


def test_a_papers_misprints_and_its_decomposition_are_found():
    found = check_arithmetic(read_subject("ande", Overrides(), None, {}, Selection()).table)
    assert "A2DE against NB in rmse is printed as 15/0/47, but its cells give 45/0/17." in found
    assert found[-1].startswith("Bias and variance add up to the error in 5")


def test_a_leak_is_measured_with_the_conclusions_that_it_changes():
    index = pd.MultiIndex.from_product(
        [range(8), ["A", "B"], ["zero_one_loss"]], names=["dataset", "learner", "metric"]
    )
    sound = pd.DataFrame({"mean": [0.2, 0.21, 0.21, 0.2] * 4}, index)
    leak = leak_of(sound.assign(mean=sound["mean"] - [0.03, 0] * 8), sound, "zero_one_loss")
    assert (leak.gains["A"].mean, leak.gains["B"].mean) == pytest.approx((0.03, 0))
    assert [tuple(map(str, change)) for change in leak.changed] == [("A", "B", "8/0/0", "4/0/4")]


def test_a_table_needs_no_direction_and_may_not_be_given_the_wrong_one(tmp_path):
    text = "dataset,learner,error,merit\nsklearn-iris,NB,0.05,3.5\nsklearn-iris,AODE,0.06,2.5\n"
    assert subject(tmp_path, text, metric=None).table.metric == "zero_one_loss"
    done = bayesbench("diagnose", tmp_path / "t.csv", "--higher-is-better", "--dry-run")
    assert done.exit_code == 2 and "does not hold for zero_one_loss" in done.stderr
