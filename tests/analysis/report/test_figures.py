"""The report's figures and sentences, against the same worked out from the scored table."""

import re

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import scorewright
from scorewright.analysis.report import render, validate
from scorewright.analysis.report.summary import summarise
from scorewright.errors import DataError
from tests import lending
from tests.analysis.book import applications, trained
from tests.models import loan


def text_of(validation, **named):
    return " ".join(re.sub(r"<[^>]+>", " ", render(validation, **named)).split())


@pytest.fixture(scope="module")
def book():
    """A fifth of the loans come from brokers, and default more than their inputs say."""
    frame, random = applications(6000, 1), np.random.default_rng(2)
    broker = random.random(6000) < 0.2
    return frame.with_columns(
        bad=pl.Series(frame["bad"].to_numpy() | (broker & (random.random(6000) < 0.15))),
        channel=pl.Series(np.where(broker, "broker", "branch")),
        issued=pl.Series([f"{2010 + row % 2}Q{1 + row % 8 // 2}" for row in range(6000)]),
        bureau=pl.col("price").rank(),
        w=pl.Series(random.integers(1, 4, 6000)),
    ).with_columns(collected=pl.col("bad") * (pl.col("age") > 40))


@pytest.fixture(scope="module")
def scored(book):
    return trained().score_table(book, reasons=False).with_columns(book)


@pytest.fixture(scope="module")
def plain(book):
    return validate(trained(), book, "bad", date="issued", compare="bureau", by=["home"])


def test_a_mispredicted_segment_is_found_unasked_and_a_later_column_is_none(plain, scored):
    brokers = scored.filter(channel="broker")
    seen, predicted = brokers["bad"].mean(), brokers["probability_of_default"].mean()
    assert [segment.column for segment in plain.segments.found] == ["channel"]
    status, text = summarise(plain)["Segments"]
    assert status == "attention"
    assert text.startswith(
        f"Where `channel` is broker, {seen:.1%} defaulted against {predicted:.1%}"
    )


def test_vintages_segments_and_groups_have_their_own_figures(plain, scored):
    young = plain.groups.calibration["age"][0]
    for segment, rows in (
        (plain.segments.vintages[2], scored.filter(issued="2010Q3")),
        (plain.segments.asked["home"][0], scored.filter(home="owner")),
        (young, scored.filter(pl.col("age") < int(young.label.removeprefix("under ")))),
    ):
        assert (segment.loans, segment.defaults) == (len(rows), rows["bad"].sum())
        assert segment.auc.value == pytest.approx(roc_auc_score(rows["bad"], -rows["score"]))
        assert segment.predicted == pytest.approx(rows["probability_of_default"].mean(), abs=1e-4)


def test_the_sentences_state_the_figures(plain, scored):
    text, cut_off = text_of(plain, version=3, erased=12), trained().document.policy.approve_from
    rules, score = (scored[name] >= cut_off for name in ("fuzzy_score", "score"))
    areas = [roc_auc_score(scored["bad"], -scored[name]) for name in ("score", "bureau")]
    approved = scored.filter(decision="approve")
    for sentence in (
        "loan version 3",
        "Decisions that were erased, and are in no figure 12",
        f"{len(approved) / 6000:.1%} approved {approved['bad'].mean():.1%} of the approved",
        f"better than bureau : AUC {areas[0] - max(areas[1], 1 - areas[1]):+.3f}",
        f"takes {(rules & ~score).mean():.1%} of applications under the approval cut-off",
        "Data 2,000 rows, of which",
        f"AUC {trained().document.training.development.auc:.3f} in development",
    ):
        assert sentence in text


def test_the_summary_names_the_group_that_is_approved_least(scored, book):
    groups = scored.select(age=pl.when(pl.col("score") < 520).then(20).otherwise(50))["age"]
    mixed = groups.scatter(range(0, 6000, 3), 20)
    rates = scored.group_by(mixed).agg((pl.col("decision") == "approve").mean()).sort("age")
    ratio = rates["decision"][0] / rates["decision"][1]
    text = summarise(validate(trained(), book.with_columns(mixed), "bad"))["Fairness"].text
    assert f"The lowest is {ratio:.2f}, where `age` is 20." in text


def test_a_blend_tells_who_reaches_the_cut_off_from_who_alone_does():
    model = scorewright.train(applications(600, 0), "bad", base=loan(), network_share=0.5)
    frame, cut_off = applications(300, 1), model.document.policy.approve_from
    scored = model.score_table(frame, reasons=False)
    rules, network = (
        (scored[name] >= cut_off).fill_null(False) for name in ("fuzzy_score", "neural_score")
    )
    text = text_of(validate(model, frame, "bad"))
    assert f"rules' score reaches the approval cut-off for {rules.mean():.1%} of" in text
    assert f"For {(rules & ~network).mean():.1%} the rules' does and the network's does not" in text


def test_the_information_value_is_the_textbook_one(plain, book):
    (home,) = (each for each in plain.characteristics if each.name == "home")
    counts = book.group_by("home").agg(bad=pl.sum("bad"), good=(1 - pl.col("bad")).sum())
    bad, good = (counts[name] / counts[name].sum() for name in ("bad", "good"))
    assert home.information_value == pytest.approx(((good - bad) * (good / bad).log()).sum())
    assert sum(each.importance for each in plain.characteristics) == pytest.approx(1)
    income = plain.characteristics[0]
    assert [each.label for each in income.bins[-2:]] == ["no_record", "missing"]
    assert income.bins[0].points < income.bins[-3].points


def figures(validation):
    found = validation.monitoring
    return [
        validation.comparison.figures["score"].auc.value,
        found.volumes.approval_rate.value,
        found.outcomes.overall.predicted,
        found.match_index.mean.value,
        found.disagreement.mean_gap,
        found.input_drift[0].bins[0].share,
        *(rule.share for rule in found.rules),
        *(group.approval_rate.value for group in found.fairness[-1].groups),
        validation.incumbent.gain.value,
        validation.incumbent.incumbent_default_rate,
        validation.segments.vintages[0].observed.value,
        validation.strategy.current.approved,
    ]


def test_a_weight_counts_as_so_many_rows_on_any_scale(book):
    book, options = book.head(1500), {"date": "issued", "compare": "bureau", "protected": ["home"]}
    repeated = validate(trained(), book[np.repeat(range(1500), book["w"])], "bad", **options)
    weighted, scaled = (
        validate(trained(), book.with_columns(pl.col("w") * scale), "bad", weight="W", **options)
        for scale in (1, 1e-3)
    )
    assert figures(weighted) == pytest.approx(figures(repeated), rel=1e-5)
    assert text_of(weighted).partition("Summary")[2] == text_of(scaled).partition("Summary")[2]


def test_a_weight_that_drowns_the_others_is_called_out(book):
    frame = book.head(200).with_columns(w=pl.Series([1e6] + [1.0] * 199))
    assert "count as 1." in summarise(validate(trained(), frame, "bad", weight="w"))["Data"].text


def test_training_rows_are_seen_where_only_the_approved_have_outcomes():
    frame = applications(2000, 0)
    approved = trained().score_table(frame, reasons=False)["decision"] == "approve"
    assert (
        validate(trained(), frame.with_columns(pl.when(approved).then("bad")), "bad").overlap
        == "same"
    )


def test_the_outcome_and_the_weights_mean_what_they_meant_in_training(book):
    frame = book.head(1000).select("income", "amount", "w", status=1 - pl.col("bad"))
    model = scorewright.train(frame, "status", bad=0, weight="w", network_limit=0)
    rows = validate(model, frame, "status").rows
    assert (rows.outcome.default_is, rows.weight) == (["0"], "w")


@pytest.fixture(scope="module")
def graded():
    """Scores of 595, 565, 525 and 495 on the day of the loan: grades A, B and C, and none."""
    rows = [(income, joined) for income in (200, 60) for joined in (lending.OLD, lending.NEW)]
    frame = pl.DataFrame(rows * 100, ["income", "joined"], orient="row").with_columns(
        amount=500, region=pl.lit("north"), issued=pl.lit("Jun-2026")
    )
    row = pl.int_range(400)
    fee = {"by": ["grade", "amount"], "table": [[["A", "B"], [0, 900], 1], ["*", "*", 2]]}
    model = scorewright.load(lending.loan(offers={"fee": fee}))
    return model, frame.with_columns(bad=row // 4 < pl.Series([2, 30, 20, 40] * 100))


def test_a_models_own_grades_are_back_tested(graded):
    validation = validate(*graded, "bad", date="issued")
    tested = validation.monitoring.outcomes.grades
    assert [(each.name, each.low, each.high, each.defaults) for each in tested] == [
        ("A", 580, None, 2),
        ("B", 550, 580, 30),
        ("C", 520, 550, 20),
        (None, None, 520, 40),
    ]
    alarms = [each for each in validation.monitoring.alarms if each.code == "calibration"]
    assert [each.subject for each in alarms] == ["B"]
    text = text_of(validation)
    assert "Risk is underestimated in grade B ." in text
    assert all(
        offer in text for offer in ("min(income * 10", "A or B from 0, under 900 1", "sound")
    )


def test_formulas_that_count_up_to_today_are_called_out(graded):
    model, frame = graded
    assert summarise(validate(model, frame, "bad"))["Data"].status == "attention"
    dated = frame.with_columns(as_of=pl.lit(lending.AS_OF))
    assert summarise(validate(model, dated, "bad"))["Data"].status == "pass"


@pytest.mark.parametrize("option", ["weight", "compare", "by"])
def test_the_outcome_has_no_other_use(book, option):
    with pytest.raises(DataError, match="is the outcome"):
        validate(trained(), book, "bad", **{option: "Bad"})
