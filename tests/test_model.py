"""The whole scoring path, with the trained demo model."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright_service.demo import example
from tests.models import ONE_OUTPUT, dials
from tests.scoring.shapley import first_reason_agreement

FRAME = pl.read_csv(example.DATA)
APPLICATIONS = FRAME.select(list(example.APPLICATION)).head(600).to_dicts()


@pytest.fixture(scope="module")
def alone(demo_model):
    return [demo_model.score(application) for application in APPLICATIONS]


def test_the_public_names():
    assert all(getattr(scorewright, name) for name in scorewright.__all__)
    assert set(scorewright.__all__) == {
        *("Model", "Result", "load", "read_table", "from_skfuzzy"),
        *("check", "train", "tune", "recalibrate", "cutoffs"),
        *("ScorewrightError", "ApplicationError", "DataError", "ModelError"),
    }


@pytest.mark.parametrize("size", [2, 7, 33, 257, 600])
def test_a_row_is_bit_identical_in_any_batch(demo_model, alone, size):
    batches = (APPLICATIONS[start : start + size] for start in range(0, len(APPLICATIONS), size))
    assert [result for batch in batches for result in demo_model.score_many(batch)] == alone


def test_order_threads_and_a_reload_change_nothing(demo_model, alone, tmp_path):
    assert demo_model.score_many(APPLICATIONS[::-1]) == alone[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(demo_model.score, APPLICATIONS * 4)) == alone * 4
    demo_model.save(tmp_path / "model.yaml")
    assert scorewright.load(tmp_path / "model.yaml").score_many(APPLICATIONS) == alone


def test_infer_gives_the_same_rule_output(demo_model, alone):
    inferred = demo_model.infer(pl.concat([FRAME.head(600)] * 15).to_dict())
    assert inferred.fuzzy_output.tolist() == [result.fuzzy_output for result in alone] * 15
    assert inferred.match_index.tolist() == [result.match_index for result in alone] * 15


def test_the_demos_score_is_its_factors_and_an_adjustment(demo_model, alone):
    document = demo_model.document
    for result in alone:
        points = sum(factor.points for factor in result.factors.values())
        assert round(document.base_points + points + result.adjustment, 2) == result.score
        assert round(result.base_score + sum(result.contributions.values()), 2) == result.score
        assert abs(result.adjustment) <= document.network_limit
        assert result.calibrated


def test_the_demo_is_sound_on_rows_that_it_never_saw(demo_model):
    held_out = example.split_applications()[1]
    scored, bad = demo_model.score_table(held_out), held_out[example.OUTCOME] == "bad"
    assert auc(-scored["score"].to_numpy(), Sample.of(bad)).value > 0.83
    assert scored["probability_of_default"].mean() == pytest.approx(bad.mean(), abs=0.02)
    assert (scored["match_index"] >= demo_model.document.policy.min_match).mean() > 0.99
    approved = scored["decision"] == "approve"
    assert 0.5 < approved.mean() < 0.7
    assert bad.filter(approved).mean() < bad.mean() / 2
    printed = demo_model.score(example.APPLICATION)
    assert printed.score == pytest.approx(demo_model.document.policy.approve_from, abs=10)
    assert printed.reasons
    assert all(reason.reason_code for reason in printed.reasons)


def test_the_score_is_the_calibrated_blend_of_both_scorers():
    model = scorewright.load(ONE_OUTPUT)
    document = model.document
    share, scale, line = document.network_share, document.scale.line, document.blend_line
    assert 0 < share <= 0.8
    for result in model.score_many(APPLICATIONS):
        mixed = (1 - share) * result.fuzzy_score + share * result.neural_score
        log_odds = line.intercept + line.slope * (mixed - scale.intercept) / scale.slope
        assert result.score == pytest.approx(scale.intercept + scale.slope * log_odds, abs=0.011)
        assert result.probability_of_default == pytest.approx(1 / (1 + np.exp(-log_odds)), abs=1e-4)
        assert round(result.base_score + sum(result.contributions.values()), 2) == result.score
        assert result.calibrated


@pytest.mark.parametrize("name", ["amount", "income", "price", "assets", "expenses"])
def test_one_unit_more_never_makes_the_score_jump(demo_model, name):
    applications = [example.APPLICATION | {name: value} for value in range(40, 4000)]
    scores = demo_model.decide(demo_model.read(applications), reasons=False).score
    assert np.ptp(scores) > 1
    assert np.abs(np.diff(scores)).max() < 3


def test_the_first_reason_agrees_with_exact_shapley_values():
    assert first_reason_agreement(scorewright.load(ONE_OUTPUT), FRAME, every=8).mean() >= 0.9


def test_a_full_grid_of_243_rules():
    conditions = [[f"{name} IS {hedge} on" for hedge in ("", "VERY", "NOT")] for name in "abcde"]
    rules = [f"IF {' AND '.join(cell)} THEN risk IS low" for cell in product(*conditions)]
    result = dials(rules, "abcde").score(dict.fromkeys("abcde", 0.5))
    assert (len(result.fired_rules), result.match_index) == (243, 0.5)


def test_scoring_imports_no_training_or_table_code():
    code = "import sys, scorewright; scorewright.load(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, example.RULES], text=True).split()
    assert not {"polars", "sklearn", "skfuzzy", "matplotlib", "scorewright.learning"} & set(loaded)
