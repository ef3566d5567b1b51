import numpy as np
import polars as pl
import pytest

from scorewright.analysis.splits import bands, read_incumbent, read_split, vintages
from scorewright.analysis.statistics.incumbent import Incumbent, compare_incumbent
from scorewright.analysis.statistics.metrics import probability_of
from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.statistics.segments import Split, by_segment, mispredicted
from scorewright.errors import DataError

ROWS = 20_000


def book(seed, thin_error=0.0, overall_error=0.0):
    random = np.random.default_rng(seed)
    log_odds, thin = random.normal(-1.9, 0.8, ROWS), random.random(ROWS) < 0.2
    truth = probability_of(log_odds + thin_error * thin + overall_error)
    alike = thin ^ (random.random(ROWS) < 0.1)
    splits = [Split(n, ["no", "yes"], f.astype(int)) for n, f in (("alike", alike), ("thin", thin))]
    splits += [bands(f"noise{n}", random.random(ROWS)) for n in range(10)]
    return splits, log_odds, Sample.of(random.random(ROWS) < truth)


def test_each_segment_has_its_own_figures():
    splits, log_odds, sample = book(0, thin_error=0.35)
    thick, thin = by_segment(splits[1], log_odds, sample)
    rows = splits[1].group == 1
    assert (thick.status, thin.status) == ("consistent", "underestimated")
    assert thin.observed.value == pytest.approx(sample.defaulted[rows].mean())
    assert thin.predicted == pytest.approx(probability_of(log_odds[rows]).mean())
    assert thin.share == pytest.approx(rows.mean())


@pytest.mark.parametrize("overall_error", [0, 0.7])
def test_the_search_names_a_cause_once(overall_error):
    found = mispredicted(*book(1, 0.35, overall_error))
    assert [(each.column, each.label) for each in found] == [("thin", "yes")]


@pytest.mark.parametrize("overall_error", [0, 0.7])
def test_the_search_blames_no_segment_for_chance_or_for_the_whole_book(overall_error):
    assert sum(bool(mispredicted(*book(seed, 0, overall_error))) for seed in range(20)) <= 1


def test_spellings_of_a_value_share_a_segment_and_rare_ones_are_not_named():
    cells = ["Web"] * 5 + [" WEB", None, "Jane Doe"] + ["branch"] * 5
    split = read_split(pl.DataFrame({"channel": cells}), "Channel")
    named = [split.labels[at] for at in split.group]
    assert named == ["Web"] * 6 + ["missing", "(others)"] + ["branch"] * 5


def test_a_quantity_is_put_in_fifths():
    split = read_split(pl.DataFrame({"amount": [str(n) for n in range(100)]}), "amount")
    assert split.labels[:2] == ["under 20", "20 to under 40"]
    assert np.bincount(split.group).tolist() == [20] * 5


def test_edges_are_short_and_a_heap_stands_alone():
    split = bands(
        "ratio", np.concatenate([np.zeros(300), np.full(300, 20 / 3), np.arange(400) / 7])
    )
    assert split.labels[:4] == ["0", "0.14 to under 6.6", "6.66666666667", "6.7 to under 28"]


@pytest.mark.parametrize(("days", "first"), [(300, "2015-01"), (1000, "2015 Q1"), (4000, "2015")])
def test_vintages_fit_the_span(days, first):
    dates = np.datetime64("2015-01-01") + np.arange(5000) % days
    assert vintages("issued", dates).labels[0] == first


def test_swap_sets_by_hand():
    # Twenty loans of each kind. The two scores disagree on the middle kinds.
    ours, theirs = np.repeat([1.0, 2, 3, 4], 20), np.repeat([800.0, 600, 700, 500], 20)
    sample = Sample.of(np.arange(80) % 20 < np.repeat([1, 2, 8, 12], 20))
    found = compare_incumbent(Incumbent("bureau", theirs), ours, sample, ours <= 2)
    assert found.reading == "a higher value is safer"
    assert [(s.approved_by, s.loans, s.default_rate.value) for s in found.swap_sets] == [
        ("both", 20, pytest.approx(0.05)),
        ("model", 20, pytest.approx(0.1)),
        ("incumbent", 20, pytest.approx(0.4)),
        ("neither", 20, pytest.approx(0.6)),
    ]
    assert (found.default_rate, found.incumbent_default_rate) == pytest.approx((0.075, 0.225))
    assert found.gain.value == pytest.approx(found.auc.value - found.incumbent_auc.value)


def test_a_grade_at_the_cut_off_is_approved_in_part():
    _, log_odds, sample = book(2)
    words = np.array(["low", "medium", "high"])[np.digitize(log_odds, [-2.5, -1])]
    incumbent = read_incumbent(pl.DataFrame({"risk": words}), "risk")
    found = compare_incumbent(incumbent, log_odds, sample, log_odds < -1.5)
    assert found.reading.startswith("the grades run from `low`, the safest, to `high`")
    assert found.swap_sets[1].share == pytest.approx(found.swap_sets[2].share, abs=1e-5)


@pytest.mark.parametrize(
    "grades",
    [("AAA", "AA+", "AA", "A-", "BBB", "B"), ("A1", "A2", "B1"), ("R2", "R10"), ("A", "HR")],
)
def test_grades_are_ordered_by_their_names(grades):
    found = read_incumbent(pl.DataFrame({"grade": sorted(grades, reverse=True)}), "grade")
    assert (found.grades, found.ordered) == (grades, True)


def test_a_constant_is_no_incumbent():
    with pytest.raises(DataError, match="fewer than two values"):
        read_incumbent(pl.DataFrame({"grade": ["A", "a", None]}), "grade")
