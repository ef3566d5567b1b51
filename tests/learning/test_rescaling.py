"""Recalibrating a model refits its scale, and nothing else."""

import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.document.network import pack
from scorewright.learning import recalibrate
from scorewright.learning.recalibration import run_recalibration
from tests.scoring.test_factors import factors, factors_data, network


def book(model, rows=6000, odds=5, pdo=35):
    """Applicants who default as the scale `odds` at 600 and `pdo` says."""
    random = np.random.default_rng(0)
    frame = pl.DataFrame(
        {
            "income": np.append(random.uniform(0, 250, rows - 1), 1e7),
            "years": random.uniform(0, 8, rows),
            "home": random.choice(["owner", "rent", None], rows).tolist(),
        }
    )
    scores = model.score_table(frame, reasons=False)["score"].to_numpy()
    return frame.with_columns(
        bad=random.random(rows) < 1 / (1 + odds * 2 ** ((scores - 600) / pdo))
    )


def one_output(**sections):
    data = factors_data(**sections)
    output = {"name": "affordability", "range": [-50, 50], "higher_is": "safer"}
    data["output"] = output | data.pop("factors")["affordability"]
    data["rules"] = {id: rule for id, rule in data["rules"].items() if "affordability" in rule}
    del data["base_points"]
    return scorewright.load(data)


SEEN = {"rows": 9, "defaults": 1, "inputs": {"years": {"median": 1}, "home": {"missing": 40}}}
BLEND = {"blend": {"intercept": 0.2, "slope": 0.9}}
MODELS = {
    "rules": factors,
    "adjustment": lambda: factors(network=network(limit=20)),
    "deleted rules": lambda: factors(
        {"newcomer": None, "regular": None}, network=network(limit=20), training=SEEN
    ),
    "blend": lambda: factors(network=network(), blend={"network_share": 0.01}, calibration=BLEND),
    "no share": lambda: factors(network=network(), blend={"network_share": 0}, calibration=BLEND),
    "one output": lambda: one_output(network=network(limit=20)),
    "format 1": lambda: one_output(format=1),
    "format 1, second line": lambda: one_output(format=1, calibration=BLEND),
    "format 1 blend": lambda: one_output(
        format=1, network=network(), blend={"network_share": 0.01}, calibration=BLEND
    ),
    "format 1, no share": lambda: one_output(
        format=1, network=network(), blend={"network_share": 0}, calibration=BLEND
    ),
}


@pytest.mark.parametrize("kind", MODELS)
def test_the_probabilities_follow_the_outcomes_and_no_score_or_decision_moves(kind):
    model = MODELS[kind]()
    frame = book(model)
    fitted = recalibrate(model, frame, "bad")
    before, after = (each.score_table(frame, reasons=False) for each in (model, fitted))
    assert after["score", "decision"].equals(before["score", "decision"])
    assert after["probability_of_default"].mean() == pytest.approx(frame["bad"].mean(), abs=1e-3)
    assert fitted.document.scale.pdo == pytest.approx(35, rel=0.15)
    assert (model.calibrated, fitted.calibrated) == (False, True)


def test_only_the_rules_can_make_the_scale_steeper():
    # The adjustment follows `years`, to which the rules give the same points at any value.
    by_years, rules = network(limit=40), {"newcomer": None}
    by_years["layers"][0]["weights"] = pack([[[0], [0], [0], [0], [0], [60]]])
    alone, adjusted = factors(rules), factors(rules, network=by_years)
    steep = recalibrate(alone, book(alone, odds=500, pdo=10), "bad")
    assert steep.document.scale.pdo == pytest.approx(10, rel=0.15)
    frame = book(adjusted, odds=5000, pdo=5)
    fitted, by_rules = (recalibrate(model, frame, "bad") for model in (adjusted, alone))
    assert fitted.document.scale.pdo == pytest.approx(by_rules.document.scale.pdo, rel=1e-3)
    assert 6 < fitted.document.scale.pdo < 20  # The whole score alone would give 5.


def test_the_summary_gives_the_cut_offs_new_meaning_and_the_inputs_without_statistics():
    model = factors(training=SEEN)
    notes = {
        note.code: note.message for note in run_recalibration(model, book(model), "bad")[1].notes
    }
    assert "statistics for `income`, so" in notes["no_statistics"]
    assert "cut-off of 540 stands for a probability of default of 3" in notes["new_scale"]
    assert notes["new_scale"].endswith("where it stood for 13.8%")


def test_outcomes_that_run_backwards_are_refused():
    with pytest.raises(scorewright.DataError, match="the outcomes run the other way"):
        recalibrate(factors(), book(factors(), pdo=-35, odds=0.2), "bad")
