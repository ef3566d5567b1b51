import subprocess
import sys
from collections import Counter

import msgspec
import pytest

from scorewright import Model, train
from scorewright.analysis.statistics.groups import MAX_ATTRIBUTES, MAX_GROUPS, count_groups
from scorewright.analysis.tally import Tallier, Tally
from tests.analysis.book import applications, trained
from tests.models import GOOD, loan


def count(model, rows, protected=None):
    batch = model.read(rows)
    return Tallier(model).count(batch, model.decide(batch, reasons=False), protected)


def book(rows, seed):
    frame = applications(rows, seed)
    return frame.drop("age", "bad").to_dicts(), frame.select("age").to_dicts()


def test_results_count_as_the_scores_that_they_were_made_from():
    crisp = {"big": "IF amount > 100 THEN REFER", "huge": "IF amount > 1500 THEN DECLINE"}
    strict = Model(trained().document.replace(rules=trained().document.rules | crisp))
    rows, ages = book(300, 1)
    tally = Tallier(strict).count_results(strict.read(rows), strict.score_many(rows), ages)
    assert tally == count(strict, rows, ages)
    assert tally.fired["big"] == tally.warnings["refer_rule"] > 0 < tally.compared


def test_counts_agree_with_the_results_one_by_one():
    model = train(applications(500, 0), "bad", base=trained(), network_share=0.5)
    rows = book(300, 1)[0]
    tally, results = count(model, rows), model.score_many(rows)
    decisions = Counter(result.decision for result in results)
    assert tally.decisions == [decisions["approve"], decisions["refer"], decisions["decline"]]
    assert tally.fired == Counter(rule.id for result in results for rule in result.fired_rules)
    gaps = [abs(result.fuzzy_score - result.neural_score) for result in results]
    assert tally.gap_cents / 100 == pytest.approx(sum(gaps))
    assert tally.score_steps == Counter((result.score - 600) // 5 for result in results)


def test_the_training_rows_fall_in_the_bins_that_training_counted():
    training, tally = trained().document.training, count(trained(), book(2000, 0)[0])
    income = training.inputs["income"]
    assert tally.inputs["income"] == [
        *income.bins.counts,
        0,
        income.special["no_record"],
        income.missing,
    ]
    assert tally.score_bins == [*training.score.counts, 0]


def test_parts_add_up_to_the_whole_through_json():
    model, (rows, ages) = trained(), book(200, 2)
    parts = [count(model, rows[at : at + 70], ages[at : at + 70]) for at in (140, 0, 70)]
    stored = [msgspec.json.decode(msgspec.json.encode(part), type=Tally) for part in parts]
    assert sum(stored, Tallier(model).empty) == count(model, rows, ages)
    with pytest.raises(ValueError, match="different versions"):
        parts[0] + Tallier(loan()).empty


def test_refused_rows_are_left_out_and_crisp_rules_are_counted():
    rows = [{}, GOOD | {"amount": 20000, "home": "boat"}]
    tally = count(loan(), rows, [{"sex": "m"}, {"Sex": " F"}])
    assert (tally.decisions, tally.groups) == ([0, 0, 1], {"sex": {"f": (1, 0)}})
    assert tally.fired["over-limit"] == tally.warnings["unknown_category"] == 1
    assert tally.inputs["home"] == [0, 0, 0, 0, 1]


def test_groups_are_bounded():
    groups = count_groups(({"id": n, f"a{n}": 1}, True) for n in range(1000))
    assert (len(groups), len(groups["id"])) == (MAX_ATTRIBUTES, MAX_GROUPS + 1)
    assert sum(rows for rows, _ in groups["id"].values()) == 1000


def test_counting_imports_nothing_heavy():
    heavy = "{'polars', 'matplotlib', 'sklearn', 'scipy.special', 'scorewright.learning.training'}"
    code = f"import sys, scorewright.analysis.tally; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
