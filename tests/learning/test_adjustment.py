"""The network that adjusts the rules' score."""

import numpy as np
import pytest

import scorewright
from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright.document.inputs import NumberInput
from scorewright.learning.adjustment import fit_adjustment
from scorewright.neural.backprop import evaluate, gradient_of
from scorewright.neural.options import NetworkOptions, Stopping
from scorewright.neural.setup import Base, TrainingSetup
from scorewright.scoring.batch import Batch

OPTIONS = NetworkOptions(hidden=(16,), ramps=6, folds=3, stopping=Stopping(max_epochs=30))
ROWS = 5000
RANDOM = np.random.default_rng(0)
VALUES, LUCK = RANDOM.uniform(0, 1, (3, ROWS)), RANDOM.logistic(size=ROWS)
X, Y, UNREAD = VALUES


def outcomes(log_odds):
    return (log_odds > LUCK) * 1.0


def written(kind="factors"):
    terms = {"low": {"falling": [0, 1]}, "high": {"rising": [0, 1]}}
    spec = {"type": "number", "monotone": "riskier", "terms": terms}
    verdicts = {"low": {"singleton": 30}, "high": {"singleton": -30}}
    if kind == "factors":
        sections = {"base_points": 500, "factors": {f"of_{n}": {"terms": verdicts} for n in "xy"}}
    else:
        output = {"name": "of_both", "range": [-40, 40], "higher_is": "safer", "terms": verdicts}
        sections = {"output": output}
    rules = {
        f"{n}-{t}": f"IF {n} IS {t} THEN of_{n if kind == 'factors' else 'both'} IS {t}"
        for n in "xy"
        for t in terms
    }
    inputs = {"x": spec, "y": spec, "unread": {"type": "number"}}
    return scorewright.load(
        {"format": 2, "name": "written", "inputs": inputs, "rules": rules, **sections}
    )


def scores(model, adjustment, values):
    adjusted = scorewright.Model(model.document.replace(network=adjustment.network))
    return adjusted.decide(Batch(np.ascontiguousarray(values), {}), reasons=False)


@pytest.mark.parametrize("kind", ["factors", "output"])
def test_it_learns_what_the_rules_leave_in_their_directions(kind):
    model = written(kind)
    defaulted = outcomes(X + Y - 3 + 4 * ((X > 0.7) & (Y > 0.1)) + UNREAD)
    adjustment = fit_adjustment(model, Sample(VALUES, defaulted), options=OPTIONS)
    scored = scores(model, adjustment, VALUES)
    assert adjustment.network.reads == ("x", "y")
    assert adjustment.network.limit > 10
    rules, held_out = (
        auc(-s, Sample.of(defaulted)).value for s in (scored.fuzzy_score, adjustment.held_out)
    )
    assert held_out > rules + 0.01
    assert np.abs(scored.score - adjustment.held_out).mean() < 3
    worse = scores(model, adjustment, VALUES + np.array([[0.05], [0], [0]]))
    assert (worse.adjustment <= scored.adjustment).all()


def test_few_defaults_get_few_ramps_unless_more_are_asked_for():
    def ramps(rows, **asked):
        sample = Sample(VALUES[:, :rows], outcomes(X + Y - 2)[:rows])
        options = NetworkOptions(hidden=(4,), stopping=Stopping(max_epochs=1), **asked)
        network = fit_adjustment(written(), sample, options=options).network
        return len(network.inputs["x"].corners) - 1

    assert (ramps(150), ramps(ROWS), ramps(150, ramps=9)) == (4, 12, 9)


def test_rules_that_leave_nothing_get_the_smallest_limit_and_hardly_move():
    model = written()  # Its points are far too hopeful, which is for calibration to mend.
    adjustment = fit_adjustment(model, Sample(VALUES, outcomes(2 * (X + Y) - 1)), options=OPTIONS)
    assert adjustment.network.limit == 10
    assert np.abs(scores(model, adjustment, VALUES).adjustment).mean() < 2


def test_a_given_limit_and_exclusions_are_kept():
    model, defaulted = written(), outcomes(4 * (X > 0.8) + Y - 2)
    adjustment = fit_adjustment(
        model, Sample(VALUES, defaulted), limit=5, excluded=["y"], options=OPTIONS
    )
    assert adjustment.network.reads == ("x",)
    assert 4 < np.abs(scores(model, adjustment, VALUES).adjustment).max() <= 5


def test_the_gradient_passes_through_the_limit():
    inputs, options = {"x": NumberInput(type="number")}, NetworkOptions(hidden=(), ramps=3)
    setup = TrainingSetup(inputs, VALUES[:1], outcomes(X), options, Base(Y, -0.03, 20))
    free = np.flatnonzero(setup.lowest < setup.highest)
    weights, data = setup.blank(), (setup.encoded, setup.targets, np.arange(200))
    weights[free] = 0.4
    slopes = []
    for at in free:
        step = np.float32(0.01) * (np.arange(len(weights)) == at)
        above, below = (evaluate(setup.plan, weights + s, *data)[1] for s in (step, -step))
        slopes.append((above - below) / 0.02)
    assert gradient_of(setup.plan, weights, *data)[free] == pytest.approx(slopes, abs=2e-5)


def test_learned_rules_leave_the_network_room_as_far_as_it_earns_it():
    model = written()
    points = model.rules.infer(VALUES).fuzzy_output
    kept = []
    for log_odds in (2 * (X + Y) - 2, 5 * ((X > 0.6) | (Y > 0.6)) - 3):
        sample = Sample(VALUES, outcomes(log_odds))
        adjustment = fit_adjustment(model, sample, held_out=points, options=OPTIONS)
        score = (
            500 + adjustment.kept * (points - 500) + scores(model, adjustment, VALUES).adjustment
        )
        assert np.abs(score - adjustment.held_out).mean() < 3
        kept.append((adjustment.network.limit, adjustment.kept))
    assert kept == [(10, pytest.approx(0.96)), (40, pytest.approx(0.84))]
    assert fit_adjustment(model, sample, options=OPTIONS).kept == 1
