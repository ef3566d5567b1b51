import msgspec
import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.probing.monotone import find_reversals
from scorewright.errors import ApplicationError, DataError
from scorewright.learning import recalibrate
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.sample import read_sample
from scorewright.learning.recalibration import optimism_of, with_refitted_lines
from scorewright.learning.training import run_training
from tests.learning.loans import QUICK, RULES, auc_on, loans, written

BOOK, FRESH = loans(1000), loans(6000, seed=1)
SAFE = {"income": 250, "amount": 500, "arrears": 0, "home": "owner", "noise": 0}


def train(frame=BOOK, base=None, bad=None, **options):
    options = TrainingOptions(network=QUICK, **options)
    return run_training(frame, "bad", base=base, bad=bad, options=options)


def test_a_bare_training_gives_a_deployable_model(learned, tmp_path):
    model, summary = learned
    model.save(tmp_path / "model.yaml")
    loaded = scorewright.load(tmp_path / "model.yaml")
    assert loaded.calibrated
    assert loaded.score(SAFE) == model.score(SAFE)
    assert loaded.score(SAFE).decision == "approve"
    assert loaded.score(SAFE | {"income": 40, "arrears": 3}).decision == "decline"
    document = loaded.document
    assert (document.format, summary.network_share, summary.held_out) == (2, 0, True)
    assert document.network_limit == summary.network_limit <= 40
    assert summary.directions == {"income": "safer", "amount": "riskier", "arrears": "riskier"}
    assert list(summary.unused) == ["noise"]
    assert loaded.score({n: v for n, v in SAFE.items() if n != "noise"}) == loaded.score(SAFE)
    assert msgspec.json.decode(msgspec.json.encode(summary), type=type(summary)) == summary


def test_the_summary_gives_each_rules_points_share_and_default_rate(learned):
    model, summary = learned
    book, rules = loans(2000), {rule.id: rule for f in summary.factors for rule in f.rules}
    assert rules.keys() == model.document.rules.keys()
    unstated, rule = book.filter(pl.col("income").is_null()), rules["income-missing"]
    assert rule.share == pytest.approx(len(unstated) / 2000)
    assert rule.default_rate == pytest.approx(unstated["bad"].mean())
    assert rule.points == model.score(SAFE | {"income": None}).factors["income_points"].points
    importances = [factor.importance for factor in summary.factors]
    assert (summary.factors[0].label, importances) == ("income", sorted(importances)[::-1])


def test_a_blend_reads_every_input_and_a_limit_of_0_is_no_network():
    model, summary = train(network_share=0.8)
    assert (model.calibrated, model.document.network_share) == (True, 0.8)
    assert model.document.network.reads == tuple(model.document.inputs)
    assert (summary.network_limit, summary.limit_cost) == (None, None)
    again = train(FRESH.head(1000), model)[0].document  # That share was not the user's own.
    assert (again.network_share, "blend" in again.to_data()) == (0, False)
    model, summary = train(network_limit=0)
    assert (model.calibrated, model.document.network) == (True, None)
    assert list(summary.figures) == ["rules", "linear"]


@pytest.mark.parametrize("rows", [3000, 21_000])  # The second is measured on a part.
def test_the_costs_are_what_training_without_a_limit_or_directions_gains(rows):
    random = np.random.default_rng(0)
    x, y = random.random((2, rows)).round(3)
    log_odds = 2 * x + 2 * y - 3 + 3 * np.sin(9 * x) * (y > 0.5)
    bad = random.random(rows) < 1 / (1 + np.exp(-log_odds))
    book = pl.DataFrame({"x": x, "y": y, "bad": bad})
    options = {"network_limit": 3, "monotone": {"x": "riskier"}}
    bound, free = train(book, **options)[1], train(book, network_limit=3, no_directions=True)[1]
    wide = train(book, network_limit=1000, no_directions=True)[1]
    areas = [summary.figures["blend"].auc.value for summary in (bound, free, wide)]
    assert min(np.diff(areas)) > 0.002
    assert bound.directions_cost == pytest.approx(areas[1] - areas[0], rel=0.4)
    assert free.limit_cost == pytest.approx(areas[2] - areas[1], rel=0.7)
    assert free.directions_cost is None


def test_a_base_of_one_output_gets_an_adjustment_that_agrees_with_its_rules():
    base = written(rules=RULES | {"large": "IF amount IS large THEN risk IS low WITH 0.1"})
    model, summary = train(base=base)
    document = model.document
    assert (document.format, model.calibrated, summary.held_out) == (2, True, True)
    assert (document.inputs, document.rules) == (base.document.inputs, base.document.rules)
    assert (summary.directions["income"], summary.directions["amount"]) == ("safer", "safer")

    def gain(model):
        people = (SAFE | {"amount": amount} for amount in (500, 2500))
        return np.diff([model.score(person).adjustment for person in people]).item()

    assert gain(train(base=base, free=["amount"])[0]) < -1 < 0 <= gain(model)


def test_written_points_stay_and_the_scale_is_refitted(learned):
    data = learned[0].document.replace(network=None, calibration=None, training=None).to_data()
    for factor in data["factors"].values():
        for term in factor["terms"].values():
            term["singleton"] *= 3
    base = scorewright.load(data)
    model, _ = train(loans(3000, seed=2), base)
    assert (model.calibrated, model.document.factors) == (True, base.document.factors)
    assert model.score(SAFE).fuzzy_score == base.score(SAFE).score
    assert model.document.scale.pdo == pytest.approx(60, rel=0.15)
    predicted = model.score_table(FRESH, reasons=False)["probability_of_default"].mean()
    assert predicted == pytest.approx(FRESH["bad"].mean(), abs=0.025)


def test_rows_that_the_base_saw_are_not_held_out_and_make_it_no_surer(learned):
    model, summary = train(loans(2000), learned[0])
    assert not summary.held_out
    assert "not_held_out" in [note.code for note in summary.notes]
    assert model.document.scale.pdo >= 20
    assert train(FRESH.head(2000), learned[0])[1].held_out


def test_the_printed_figures_do_not_flatter(learned):
    model, summary = learned
    assert list(summary.figures) == ["rules", "network", "blend", "linear"]
    for scorer, column in {"rules": "fuzzy_score", "blend": "score"}.items():
        area = summary.figures[scorer].auc
        assert area.low < auc_on(model, FRESH, column) < area.value + 0.04
    predicted = model.score_table(FRESH, reasons=False)["probability_of_default"].mean()
    assert predicted == pytest.approx(FRESH["bad"].mean(), abs=0.025)


def test_nonsense_is_refused_and_the_unfamiliar_is_never_approved(learned):
    model, _ = learned
    highest = loans(2000)["income"].max()
    with pytest.raises(ApplicationError, match="`amount` is below its minimum"):
        model.score(SAFE | {"amount": -5})
    assert model.score(SAFE | {"income": 1.3 * highest}).decision == "approve"
    far = model.score(SAFE | {"income": 10 * highest})
    assert (far.decision, [doubt.code for doubt in far.warnings]) == ("refer", ["outside_training"])


def test_statistics_count_every_row(learned):
    training = learned[0].document.training
    income, home = training.inputs["income"], training.inputs["home"]
    assert income.missing + sum(income.bins.counts) == sum(training.score.counts) == 2000
    assert income.median == pytest.approx(loans(2000)["income"].median(), abs=1)
    assert (home.mode, sum(home.categories.values())) == ("owner", 2000)


def test_segments_share_out_the_rows(learned):
    segments = learned[1].segments
    assert sum(segment.rows for segment in segments) == 2000
    defaults = sum(segment.rows * segment.default_rate for segment in segments)
    assert defaults == pytest.approx(learned[1].rows.defaults)
    assert all(segment.traits for segment in segments)


def test_pandas_text_and_protected_columns_give_the_same_model():
    plain = scorewright.train(BOOK, target="bad", network=QUICK).document
    assert train(BOOK.to_pandas())[0].document == plain
    assert train(BOOK.cast(pl.String))[0].document == plain
    assert train(seed=1)[0].document != plain
    guarded = train(BOOK.with_columns(sex=pl.col("bad")), protected=["Sex"])[0].document
    assert guarded.training.protected == ("sex",)
    assert (guarded.inputs, guarded.scorers_hash) == (plain.inputs, plain.scorers_hash)


def test_cut_offs_meet_a_target_approval_rate():
    model, summary = train(approval_rate=0.4)
    assert summary.cut_offs.approved == pytest.approx(0.4, abs=0.005)
    decisions = model.score_table(FRESH, reasons=False)["decision"]
    assert (decisions == "approve").mean() == pytest.approx(0.4, abs=0.04)


def test_declared_directions_hold_for_the_whole_score_even_against_the_data():
    model, summary = train(monotone={"income": "safer", "amount": "safer", "arrears": "riskier"})
    assert summary.reversals == []
    for name, sign in {"income": 1, "amount": 1, "arrears": -1}.items():
        raised = FRESH.with_columns(pl.col(name) * 1.3 + 1)
        before, after = (model.score_table(f, reasons=False)["score"] for f in (FRESH, raised))
        assert (sign * (after - before)).min() >= -0.011


def test_rows_with_words_among_numbers_are_scored():
    def dirty(frame):
        words = pl.Series(np.resize(["Refused", "NaN", "n/a"], len(frame)))
        return frame.with_columns(pl.col("income").cast(pl.String).fill_null(words))

    model, _ = train(dirty(BOOK))
    assert model.score_table(dirty(FRESH), reasons=False)["score"].null_count() == 0


def test_data_without_signal_says_so():
    _, summary = train(BOOK.with_columns(pl.col("bad").shuffle(seed=0)))
    assert "no_signal" in [note.code for note in summary.notes]


def test_too_few_defaults():
    with pytest.raises(DataError, match="at least 10 defaults"):
        train(BOOK.head(15))


def test_progress_rises_and_can_cancel():
    heard = []
    options = TrainingOptions(network=QUICK)
    run_training(BOOK, "bad", options=options, progress=lambda _, done: heard.append(done))
    assert heard == sorted(heard)
    assert (heard[0], heard[-1]) == (0, 1)

    def cancel(stage, done):
        if done > 0.06:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        run_training(BOOK, "bad", options=options, progress=cancel)


def test_a_base_keeps_its_rules_and_policy_and_its_refusals_are_counted():
    base = written(policy={"approve_from": 530}, blend={"network_share": 0.3})
    spoiled = BOOK.with_columns(pl.Series("amount", [-1.0] * 7 + BOOK["amount"].to_list()[7:]))
    model, summary = train(spoiled, base, exclude=["noise"])
    document = model.document
    assert (document.rules, document.policy) == (RULES, base.document.policy)
    assert (model.calibrated, document.network_share, document.training.rows) == (True, 0.3, 993)
    assert summary.rows.left_out == {"`amount` is below its minimum of 0": 7}
    assert "noise" not in document.network.reads


def test_a_direction_reaches_the_network_through_formulas():
    base = written(rules={name: RULES[name] for name in ("baseline", "late")})
    blend = {"base": base, "network_share": 0.5, "no_directions": True}
    model, _ = train(**blend, monotone={"amount": "safer"})
    assert "burden" in model.document.network.reads
    assert find_reversals(model) == []
    model, summary = train(**blend, monotone={"amount": "safer", "income": "safer"})
    assert "burden" not in model.document.network.reads
    assert "formula_not_read" in [note.code for note in summary.notes]


def test_a_base_that_runs_backwards_or_reads_a_protected_column_stops():
    with pytest.raises(DataError, match="higher_is: riskier"):
        train(base=written(), bad=0)
    with pytest.raises(DataError, match="`home` is protected"):
        train(base=written(), protected=["home"])


@pytest.fixture(scope="module")
def blend():
    return train(loans(2000), written(), network_share=0.8)[0]


def refitted_as_after_tuning(model):
    sample = read_sample(model, loans(2000), "bad")
    return with_refitted_lines(model.document, sample, optimism_of(model, sample), None)[0].document


def test_new_lines_restore_calibrated_and_never_trust_the_network_more(blend):
    before = blend.document
    edited = scorewright.Model(before.replace(rules=dict(list(before.rules.items())[:-2])))
    assert not edited.calibrated
    after = refitted_as_after_tuning(edited)
    assert after.calibrated
    assert (after.rules, after.network) == (edited.document.rules, before.network)
    assert after.network_share <= before.network_share
    assert after.calibration.blend.slope <= before.calibration.blend.slope


def test_rules_that_know_the_rows_do_not_take_the_networks_share(blend):
    document = blend.document
    line = document.calibration.fuzzy  # As if held-out rows had borne out only half of it.
    wary = document.calibration.model_copy(
        update={"fuzzy": line.model_copy(update={"slope": line.slope / 2})}
    )
    model = scorewright.Model(document.replace(calibration=wary, blend={"network_share": 0.8}))
    after = refitted_as_after_tuning(model)
    assert after.network_share == 0.8
    assert after.calibration.fuzzy.slope == pytest.approx(line.slope / 2)


def test_recalibration_follows_a_new_default_rate(learned):
    calmer = FRESH.filter((pl.col("bad") == 0) | (pl.int_range(len(FRESH)) % 3 == 0))
    scored = recalibrate(learned[0], calmer, "bad").score_table(calmer, reasons=False)
    assert scored["probability_of_default"].mean() == pytest.approx(calmer["bad"].mean(), abs=1e-3)
