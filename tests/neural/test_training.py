import os
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.errors import DataError, ScorewrightError
from scorewright.neural.network import Perceptron
from scorewright.neural.stopping import epoch_limit
from scorewright.neural.training import LINEAR_BASELINE, NetworkOptions, Stopping, fit_network
from tests.neural.book import INPUTS, book

VALUES, DEFAULTED = book(2000)
FRESH, FRESH_DEFAULTED = book(4000, seed=1)
SMALL = NetworkOptions(hidden=(16,), folds=3)


def fit_small(inputs=INPUTS, **changes):
    return fit_network(inputs, VALUES, DEFAULTED, replace(SMALL, **changes))


def fresh_auc(fit):
    return roc_auc_score(FRESH_DEFAULTED, Perceptron(fit.network, INPUTS).log_odds(FRESH))


def numbers(count):
    return {f"x{n}": NumberInput(type="number") for n in range(count)}


def test_the_defaults_beat_boosted_trees_and_the_baseline():
    heard = []
    fit = fit_network(INPUTS, VALUES, DEFAULTED, progress=heard.append)
    trees = HistGradientBoostingClassifier(max_depth=3, learning_rate=0.05, max_iter=200)
    boosted = trees.fit(VALUES.T, DEFAULTED).decision_function(FRESH.T)
    assert fresh_auc(fit) > roc_auc_score(FRESH_DEFAULTED, boosted)
    assert (
        fresh_auc(fit) > fresh_auc(fit_network(INPUTS, VALUES, DEFAULTED, LINEAR_BASELINE)) + 0.04
    )
    assert heard == sorted(heard)
    assert heard[-1] == 1


def test_the_baseline_is_as_good_as_logistic_regression():
    random = np.random.default_rng(0)
    values = random.normal(size=(8, 8)) @ random.normal(size=(8, 2000))
    log_odds = random.normal(0, 0.3, 8) @ values - 2
    defaulted = 1.0 * (random.logistic(size=2000) < log_odds)
    network = fit_network(numbers(8), values, defaulted, LINEAR_BASELINE).network
    ours = Perceptron(network, numbers(8)).log_odds(values)
    theirs = LogisticRegression().fit(values.T, defaulted).decision_function(values.T)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.995


def test_held_out_scores_know_nothing_of_their_own_outcomes():
    random = np.random.default_rng(0)
    values, coin = random.random((20, 1500)), 1.0 * (random.random(1500) < 0.3)
    options = NetworkOptions(folds=2, regularise=False, stopping=Stopping(None, max_epochs=30))
    fit = fit_network(numbers(20), values, coin, options)
    assert roc_auc_score(coin, Perceptron(fit.network, numbers(20)).log_odds(values)) > 0.8
    assert roc_auc_score(coin, fit.held_out) == pytest.approx(0.5, abs=0.05)


def test_the_seed_decides_the_result_and_the_cores_do_not(monkeypatch):
    networks = []
    for cores, seed in ((1, 0), (3, 0), (3, 1)):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        networks.append(fit_small(seed=seed).network)
    assert networks[0] == networks[1] != networks[2]


def test_special_codes_are_kept_apart_and_an_unseen_category_acts_as_missing():
    network = Perceptron(fit_small().network, INPUTS)
    values = np.tile([[55.0], [0.5], [0], [0.5]], 5)
    values[0, :2], values[2, 2:] = (-9, -8), (3, -1, np.nan)
    withheld, none, boat, unknown, missing = network.log_odds(values)
    assert withheld > none + 3
    assert boat == unknown == missing


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"hidden": (8, 6), "activations": ("tanh", "relu")},
        {"hidden": ()},
        {"hidden": (), "law": "hebb"},
        {"hidden": (4,), "law": "genetic", "stopping": Stopping(max_epochs=5)},
    ],
    ids=str,
)
def test_a_monotone_input_holds_even_against_the_data(options):
    inputs = INPUTS | {
        "income": INPUTS["income"].model_copy(update={"monotone": "safer"}),
        "debt": NumberInput(type="number", monotone="riskier"),
    }
    network = Perceptron(fit_small(inputs, **options).network, inputs)
    for source, grid in ((0, np.linspace(400, 0, 60)), (1, np.linspace(-0.1, 1.1, 60))):
        values = np.repeat(FRESH[:, :50], 60, axis=1)
        values[source] = np.tile(grid, 50)
        steps = np.diff(network.log_odds(values).reshape(50, 60))
        assert steps.min() >= 0
        assert steps.max() > 0


@pytest.mark.parametrize(
    ("law", "hidden", "floor"),
    [
        ("plain", (16,), 0.76),
        ("momentum", (16,), 0.76),
        ("lbfgs", (), 0.72),
        ("genetic", (4,), 0.7),
        ("delta", (), 0.72),
        ("hebb", (), 0.7),
        ("hopfield", (), 0.64),
    ],
)
def test_each_law_learns(law, hidden, floor):
    # No network without a hidden layer reaches 0.76 on this book.
    fit = fit_small(law=law, hidden=hidden, ramps=6, folds=2, stopping=Stopping(max_epochs=60))
    assert fresh_auc(fit) > floor
    assert fit.report.held_out_loss < 0.62


@pytest.mark.parametrize(
    ("rule", "limit"),
    [
        ("loss_below", 0.56),
        ("loss_change_below", 1e-3),
        ("weight_change_below", 0.03),
        ("gradient_below", 0.05),
        ("max_epochs", 7),
    ],
)
def test_each_stopping_rule_ends_a_run_and_is_named(rule, limit):
    stopping = Stopping(**{"patience": None, rule: limit})
    report = fit_small(law="plain", rate=0.05, ramps=6, stopping=stopping).report
    assert report.stopped_by == rule
    assert 2 < report.epochs < 100
    assert f"after {report.epochs} epochs" in str(report)


def test_patience_restores_the_best_weights():
    patient = fit_small()
    kept = patient.report.kept_epoch
    assert patient.report.stopped_by == "patience"
    assert patient.report.epochs == kept + SMALL.stopping.patience
    assert patient.network == fit_small(stopping=Stopping(None, max_epochs=kept)).network


def test_the_size_guide_is_reported_and_sizes_the_layers_when_asked():
    assert fit_small().report.size_guide == 2000 // (5 * (4 + 1))
    fit = fit_small(hidden=(64, 16), size_factor=20)
    assert [layer.units for layer in fit.network.layers] == [16, 4, 1]


def test_a_numeric_target_is_fitted_in_its_own_units():
    target = 5000 + 2000 * np.sin(6 * VALUES[1])
    fit = fit_network(INPUTS, VALUES, target, replace(SMALL, numeric_target=True))
    assert np.abs(Perceptron(fit.network, INPUTS).log_odds(VALUES) - target).mean() < 100
    assert fit.report.held_out_loss == pytest.approx(np.mean((fit.held_out - target) ** 2), 0.01)


def test_awkward_columns_train():
    random, rows = np.random.default_rng(0), len(DEFAULTED)
    awkward = [
        np.full(rows, np.nan),
        np.full(rows, 7.0),
        random.choice([-1.7e308, 1.7e308], rows),
        random.choice([0, 5e-324, 1e-300, 0.1 + 0.2, 0.3], rows),
        1e15 + random.integers(0, 9, rows),
        np.arange(rows) == 5,
        np.arange(rows),
    ]
    zip_code = CategoryInput(type="category", values=tuple(map(str, range(rows))))
    inputs, values = INPUTS | numbers(6) | {"zip": zip_code}, np.vstack([VALUES, *awkward])
    fit = fit_network(inputs, values, DEFAULTED, SMALL)
    assert roc_auc_score(DEFAULTED, fit.held_out) > 0.76
    assert np.isfinite(Perceptron(fit.network, inputs).log_odds(values)).all()
    assert fit.network.inputs["zip"].values == ()


def test_corners_are_no_applicants_own_figures():
    network = fit_small().network
    assert not np.isin(network.inputs["income"].corners, VALUES[0]).any()


def test_the_defaults_fit_the_size_limit_on_wide_data():
    values = np.random.default_rng(0).random((1000, 600))
    options = NetworkOptions(stopping=Stopping(max_epochs=1))
    assert len(fit_network(numbers(1000), values, DEFAULTED[:600], options).network.reads) == 1000


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (0 * DEFAULTED, SMALL, "both outcomes"),
        (VALUES[0], replace(SMALL, numeric_target=True), "finite"),
        (DEFAULTED, NetworkOptions(hidden=(1024, 1024)), "limit is 4,000,000"),
        (VALUES[1], replace(SMALL, numeric_target=True, law="plain", rate=50), "lower the"),
    ],
)
def test_training_that_cannot_work_says_why(target, options, message):
    with pytest.raises(DataError, match=message):
        fit_network(INPUTS, VALUES, target, options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"activations": ("rleu",)}, "did you mean `relu`"),
        ({"activations": ("relu", "tanh")}, "one for each"),
        ({"law": "hebb"}, "single layer"),
        ({"hidden": (0,)}, "1 to 1024"),
        ({"rate": float("nan")}, "`rate` must be above 0"),
        ({"output": "logistic"}, "must be linear"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ScorewrightError, match=message):
        NetworkOptions(**options)


def test_large_data_gets_fewer_epochs_unless_a_limit_is_given():
    limits = [epoch_limit(Stopping(), rows) for rows in (10, 40_000, 80_000, 160_000, 10**7)]
    assert limits == [200, 200, 100, 50, 25]
    assert epoch_limit(Stopping(max_epochs=70), 10**7) == 70
