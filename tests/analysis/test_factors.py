"""Every analysis, on factors with an adjustment: written ones, and those that training learns."""

import msgspec
import numpy as np
import polars as pl
import pytest

import scorewright
from scorewright.analysis.and_only import and_only
from scorewright.analysis.checks import check
from scorewright.analysis.difference import difference
from scorewright.analysis.explanation import explain
from scorewright.analysis.impact import Comparison
from scorewright.analysis.monitoring import monitor
from scorewright.analysis.probing.applicants import Applicants
from scorewright.analysis.remedies import what_would_change
from scorewright.analysis.report import render, validate
from scorewright.analysis.tally import Tallier, Tally
from scorewright.analysis.verification.comparison import verify
from tests.learning.loans import loans
from tests.scoring.test_factors import APPLICANT, crowd, factors, factors_data, network


def adjusted_data(rules=()):
    return factors_data(rules, network=network(limit=10))


def adjusted(rules=()):
    return scorewright.load(adjusted_data(rules))


@pytest.fixture(scope="module")
def learned():
    return scorewright.train(loans(3000), "bad")


def changes(before, after):
    found = difference(*(scorewright.load(data).document for data in (before, after)))
    return [change.text for change in found]


def tally_of(model, applications):
    batch = model.read(applications)
    return Tallier(model).count(batch, model.decide(batch, reasons=False))


def test_the_difference_tells_each_edit_once():
    data = adjusted_data()
    data["base_points"], data["network"]["limit"] = 560, 20
    data["factors"]["affordability"]["terms"]["poor"] = {"singleton": -50}
    data["factors"]["loyalty"]["lambda_cut"] = 0.8
    data["factors"]["spare"] = {"terms": {"fair": {"singleton": 0}}}
    data["inputs"]["income"]["reason_if_low"] = {"code": "R07", "text": "Income too low"}
    assert changes(adjusted_data(), data) == [
        "added input `income.reason_if_low`: {code: R07, text: Income too low}",
        "added factor `loyalty.lambda_cut`: 0.8",
        "added factor `spare`: {label: spare}",
        "changed term `affordability.poor`: -40 points → -50 points",
        "added term `spare.fair`: 0 points",
        "changed setting `network.limit`: 10 → 20",
        "changed setting `base_points`: 550 → 560",
    ]


def test_a_first_version_shows_a_limit_and_no_share(learned):
    names = {change.name for change in difference(None, learned.document)}
    assert names >= {"network.limit", "base_points", "scale.odds", *learned.document.factors}
    assert "blend.network_share" not in names


def test_the_impact_of_a_harsher_rule_is_its_points():
    data = adjusted_data()
    data["factors"]["affordability"]["terms"]["good"] = {"singleton": -30}
    comparison = Comparison(adjusted(), scorewright.load(data))
    comparison.add_applications([{"income": 250, "years": 0, "home": "owner"}] * 3)
    impact = comparison.impact()
    assert impact.shift.mean == pytest.approx(-60)
    assert (impact.before.approve, impact.after.decline) == (3, 3)


def test_an_explanation_has_an_output_set_for_each_factor():
    found = explain(adjusted(), APPLICANT)
    assert found.output is None
    points = {name: factor.points for name, factor in found.result.factors.items()}
    assert {each.name: round(each.centroid, 2) for each in found.factors} == points
    assert [each.singletons for each in found.factors] == [True, False, True]
    assert found.factors[0].heights == {"poor": 0.75, "good": 0.25}
    assert all(rule.decisive for rule in found.rules)
    silent = explain(adjusted(), {"income": 95, "home": "rent"}).factors[1]
    assert (silent.centroid, max(silent.degrees)) == (None, 0)


def test_a_counterfactual_counts_the_adjustment():
    data = adjusted_data()
    data["inputs"]["income"]["changeable"] = True
    model = scorewright.load(data)
    (remedy,) = what_would_change(model, APPLICANT).remedies
    income = remedy.changes[0].after
    at, short = (model.score(APPLICANT | {"income": each}) for each in (income, income - 1))
    assert (at.decision, short.decision) == ("approve", "refer")
    assert at.fuzzy_score < 540 <= remedy.score


def test_the_and_only_form_keeps_every_score_and_the_calibration():
    fitted = {"fitted_to": adjusted().document.scorers_hash}
    model = scorewright.load(adjusted_data() | {"calibration": fitted})
    split = scorewright.Model(and_only(model.document))
    assert {"sheltered-1", "sheltered-2"} < split.document.rules.keys()
    assert split.calibrated
    before, after = ([r.score for r in each.score_many(crowd())] for each in (model, split))
    assert before == after


def test_verification_sees_an_error_in_any_one_factor(monkeypatch):
    model = adjusted()
    values = Applicants(model.document).for_every_rule(40)
    found = verify(model, values)
    assert found.agrees
    assert "the network, and its adjustment of the score" in found.unchecked
    true = model.rules.infer_blocks(values)
    for place in range(3):
        outputs = true.fuzzy_output + 0.1 * (np.arange(3) == place)[:, None]
        wrong = true._replace(fuzzy_output=outputs)
        monkeypatch.setattr(model.rules, "infer_blocks", lambda _, wrong=wrong: wrong)
        assert not verify(model, values).agrees


def test_tallies_of_factors_add_up_from_scores_or_from_logged_results():
    model, people = adjusted(), crowd()
    whole, tallier = tally_of(model, people), Tallier(model)
    assert tallier.empty + tally_of(model, people[:50]) + tally_of(model, people[50:]) == whole
    assert tallier.count_results(model.read(people), model.score_many(people)) == whole
    assert tallier.count_results(model.read([]), []) == tallier.empty
    assert msgspec.json.decode(msgspec.json.encode(whole), type=Tally) == whole


def test_monitoring_measures_each_factor_and_the_adjustment():
    model, people = adjusted(), crowd()
    found, results = monitor(model.document, tally_of(model, people)), model.score_many(people)
    loyalty = found.factors[1]
    assert (loyalty.name, loyalty.unmatched) == ("loyalty", 3)
    points = [result.factors["loyalty"].points for result in results]
    assert loyalty.mean_points == pytest.approx(np.mean(points))
    gap, sizes = found.disagreement, np.abs([result.adjustment for result in results])
    assert (gap.limit, gap.far_apart_points) == (10, 5)
    assert (gap.mean_gap, gap.far_apart) == pytest.approx((sizes.mean(), (sizes >= 5).mean()))
    lifted = [result.fuzzy_score < 540 <= result.score for result in results]
    assert gap.network_alone_approves == pytest.approx(np.mean(lifted))


def test_a_full_match_raises_no_alarm_and_a_low_one_names_its_factor():
    model, full = factors(), {"income": 250, "years": 9, "home": "owner"}
    assert monitor(model.document, tally_of(model, [full] * 60)).alarms == []
    (alarm,) = monitor(model.document, tally_of(model, [full | {"years": None}] * 60)).alarms
    assert alarm.message.endswith("the factor that matches worst is `loyalty`")


def test_the_report_gives_points_and_calls_an_adjustment_no_blend():
    frame = pl.DataFrame(crowd()).with_columns(bad=pl.int_range(pl.len()) % 4 == 0)
    validation = validate(adjusted({"cap": "IF income > 240 THEN REFER"}), frame, "bad")
    html = render(validation)
    assert list(validation.comparison.figures) == ["score", "rules", "linear"]
    assert "7 rules in 3 factors" in html
    assert "by at most 10 points" in html
    assert all(f">{points}</td>" in html for points in ("−40", "+30", "≈ −15", "crisp"))
    assert "blend" not in html


def test_a_learned_model_has_nothing_to_mend_until_it_is_edited(learned):
    assert len(learned.document.factors) > 2
    for data in (None, loans(1000, 1)):
        assert check(learned, data).findings == []
    edited = scorewright.Model(learned.document.replace(base_points=500))
    assert [finding.code for finding in check(edited).findings] == ["not_calibrated"]


def test_an_input_that_training_left_out_cannot_drift(learned):
    assert "noise" in learned.document.idle_inputs
    assert validate(learned, loans(1000, 1).drop("noise"), "bad").monitoring.alarms == []


def test_a_learned_model_is_verified_explained_and_reported(learned):
    assert verify(learned, Applicants(learned.document).for_every_rule(60)).agrees
    frame = loans(1000, 1)
    found = explain(learned, frame.drop("bad").row(0, named=True))
    total = learned.document.base_points + sum(each.centroid for each in found.factors)
    assert total == pytest.approx(found.result.fuzzy_score, abs=0.01)
    validation = validate(learned, frame, "bad")
    assert validation.monitoring.alarms == []
    assert validation.explained > 0.9
    assert render(validation).count("Spread ") == len(learned.document.factors)
