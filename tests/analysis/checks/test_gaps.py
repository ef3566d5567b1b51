from itertools import product

import pytest

from scorewright.analysis.checks import check, gaps
from tests.analysis.checks.planted import SOUND_RULES, THREE_TERMS, found, number, planted, ratio

NO_RULES = dict.fromkeys(SOUND_RULES)
APART = {"low": {"falling": [10, 41.37]}, "high": {"rising": [41.3701, 90]}}


def test_a_sound_rule_base_has_no_finding():
    assert check(planted()).findings == []


def test_a_gap_of_a_millionth_of_the_range():
    model = planted({"mid": None}, {"x": number(APART)})
    (gap,) = found(model, "gap")
    assert (gap.severity, gap.inputs) == ("warning", ["x"])
    assert "`x` is at least 41.37 but at most 41.3701" in gap.message
    assert model.score(gap.example).score is None


def test_a_gap_of_one_value():
    (gap,) = found(planted({"mid": None}), "gap")
    assert gap.example == {"x": 50}


def test_one_cell_that_a_grid_of_five_inputs_lacks():
    inputs = dict.fromkeys("abcde", number())
    grid = {
        "-".join(cell): "IF {} THEN risk IS low".format(
            " AND ".join(map("{} IS {}".format, inputs, cell))
        )
        for cell in product(THREE_TERMS, repeat=5)
    }
    assert not found(planted(NO_RULES | grid, inputs), "gap")
    del grid["mid-mid-low-mid-high"]
    model = planted(NO_RULES | grid, inputs)
    (gap,) = found(model, "gap")
    assert sorted(gap.inputs) == list("abcde")
    assert model.score(gap.example).match_index == 0


def test_a_gap_in_a_formula_comes_with_operands_that_reach_it():
    rules = {term: f"IF share IS {term} THEN risk IS {term}" for term in APART}
    model = planted(NO_RULES | rules, ratio(APART))
    (gap,) = found(model, "gap")
    assert 41.37 <= gap.example["part"] / gap.example["whole"] <= 41.3701
    assert model.score(gap.example).score is None


def test_values_that_a_formula_cannot_take_are_no_gap():
    rules = {"any": "IF share IS positive THEN risk IS low"}
    assert not found(planted(NO_RULES | rules, ratio({"positive": {"rising": [-1, 0]}})), "gap")


def test_a_rule_that_is_off_covers_nothing():
    assert found(planted({"low": "IF x IS low THEN risk IS high WITH 0"}), "gap")


def test_the_alpha_cut_opens_gaps():
    model = planted(inference={"alpha_cut": 0.45})
    assert {model.score(gap.example).score for gap in found(model, "gap")} == {None}


def test_a_gap_that_the_alpha_cut_leaves_to_always_is_never_approved():
    policy = {"approve_from": 560, "min_match": 0}
    model = planted({"base": "ALWAYS risk IS low"}, inference={"alpha_cut": 0.45}, policy=policy)
    gap, *_ = found(model, "gap")
    result = model.score(gap.example)
    assert (result.decision, result.score > 560, gap.severity) == ("refer", True, "info")


def test_bounded_and_opens_gaps_where_terms_cross():
    grid = {
        a + b: f"IF x IS {a} AND y IS {b} THEN risk IS low"
        for a, b in product(THREE_TERMS, repeat=2)
    }
    model = planted(NO_RULES | grid, {"y": number()}, inference={"and": "bounded"})
    (gap,) = found(model, "gap")
    assert model.score(gap.example).score is None


def test_always_turns_a_gap_into_information():
    (gap,) = found(planted({"low": None, "base": "ALWAYS risk IS medium WITH 0.1"}), "gap")
    assert gap.severity == "info"


def test_what_a_crisp_rule_decides_is_no_gap():
    assert not found(planted({"low": None, "floor": "IF x <= 10 THEN DECLINE"}), "gap")
    (gap,) = found(planted({"low": None, "floor": "IF x < 10 THEN DECLINE"}), "gap")
    assert gap.example == {"x": 10}


def test_a_missing_value_is_a_gap_until_a_rule_names_it():
    inputs = {"x": number(optional=True)}
    (gap,) = found(planted(inputs=inputs), "gap")
    assert (gap.severity, gap.example) == ("info", {"x": None})
    assert not found(planted({"none": "IF x IS MISSING THEN risk IS high"}, inputs), "gap")


@pytest.mark.parametrize(
    "rule",
    [
        None,
        "ALWAYS risk IS low",
        "IF x IS low THEN risk IS low WITH 0",
        "IF x IS low AND x IS high THEN risk IS low",
    ],
)
def test_a_rule_base_that_never_fires_is_an_error(rule):
    result = check(planted(NO_RULES | {"only": rule}))
    assert result.has_errors
    assert "never fires" in result.findings[0].message


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(gaps, "_BUDGET", 1)
    assert [finding.code for finding in check(planted()).findings] == ["gap_search_cut_short"]
