import pytest

from scorewright.analysis.checks import check
from tests.analysis.checks.planted import THREE_TERMS, found, number, planted, ratio

HOME = {"type": "category", "values": ["owner", "rent"]}
INPUTS = {"y": number(), "z": number(), "home": HOME}


@pytest.mark.parametrize(
    ("rule", "sections"),
    [
        ("IF x IS low AND y IS mid AND x IS high THEN risk IS low", {}),
        ("IF home IS owner AND home IS rent THEN risk IS low", {}),
        ("IF x IS MISSING THEN risk IS low", {}),
        ("IF x > 100 THEN DECLINE", {}),
        ("IF x > 60 AND y < 5 AND x <= 60 THEN REFER", {}),
        ("IF y IS low THEN risk IS low WITH 0.1", {"inference": {"alpha_cut": 0.2}}),
        ("IF x IS low AND x IS mid THEN risk IS low", {"inference": {"and": "bounded"}}),
    ],
)
def test_a_dead_rule(rule, sections):
    (dead,) = found(planted({"suspect": rule}, INPUTS, **sections), "dead_rule")
    assert (dead.rules, dead.severity) == (["suspect"], "warning")


@pytest.mark.parametrize(
    ("rule", "sections"),
    [
        ("IF x IS low AND x IS mid THEN risk IS low", {}),
        ("IF x IS low AND y IS low AND x IS high THEN risk IS low", {"inference": {"and": "mean"}}),
        ("IF home IS MISSING THEN risk IS low", {}),
        ("IF x > 60 AND x < 60.0001 THEN DECLINE", {}),
    ],
)
def test_a_rule_that_only_looks_dead(rule, sections):
    assert not found(planted({"suspect": rule}, INPUTS, **sections), "dead_rule")


def test_five_narrow_terms_at_once_are_not_dead_and_can_conflict():
    inputs = dict.fromkeys("abcde", number({"spot": {"triangle": [37.1, 37.11, 37.12]}}))
    condition = " AND ".join(f"{name} IS spot" for name in inputs)
    model = planted({end: f"IF {condition} THEN risk IS {end}" for end in ("low", "high")}, inputs)
    assert not found(model, "dead_rule")
    (conflict,) = found(model, "conflict")
    assert {"low", "high"} <= {rule.id for rule in model.score(conflict.example).fired_rules}


def test_a_rule_that_its_formula_rules_out():
    inputs = ratio({"over": {"rising": [1, 2]}}) | {"part": number(), "whole": number(min=1)}
    rule = "IF part IS {} AND whole IS {} AND share IS over THEN risk IS low".format
    (dead,) = found(
        planted({"no": rule("low", "high"), "yes": rule("mid", "mid")}, inputs), "dead_rule"
    )
    assert dead.rules == ["no"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("y IS low AND z IS high", "z IS high AND y IS low"),
        ("y IS low AND (z IS high AND x IS mid)", "(x IS mid AND y IS low) AND z IS high"),
        ("NOT (y IS low OR z IS low)", "NOT z IS low AND NOT y IS low"),
        ("NOT home IS owner", "home IS rent"),
    ],
)
def test_the_same_conditions_in_other_words(first, second):
    def both(conclusion):
        rules = {"a": f"IF {first} THEN risk IS low", "b": f"IF {second} THEN risk IS {conclusion}"}
        return planted(rules, INPUTS)

    (conflict,) = found(both("high WITH 0.5"), "conflict")
    assert (conflict.severity, conflict.rules) == ("error", ["a", "b"])
    (duplicate,) = found(both("low"), "duplicate_rule")
    assert duplicate.rules == ["a", "b"]
    assert not check(both("low")).has_errors


@pytest.mark.parametrize(
    "rules",
    [
        {"b": "IF x IS low THEN risk IS low WITH 0"},
        {"b": "IF x IS VERY low THEN risk IS low"},
        {"b": "IF x IS low AND y IS low THEN risk IS low"},
        {"b": "IF x IS low OR y IS low THEN risk IS low"},
        {"a": "ALWAYS risk IS low WITH 0.1", "b": "ALWAYS risk IS high WITH 0.1"},
        {"a": "IF home IS rent THEN REFER", "b": "IF home IS rent THEN risk IS high"},
    ],
)
def test_rules_that_may_differ_are_no_error(rules):
    assert not check(planted(rules, INPUTS)).has_errors


def test_brackets_count_under_a_compensatory_and():
    rules = {
        "a": "IF x IS low AND (y IS low AND z IS low) THEN risk IS low",
        "b": "IF (x IS low AND y IS low) AND z IS low THEN risk IS high",
    }
    assert not found(planted(rules, INPUTS, inference={"and": "mean"}), "conflict")


def test_crisp_rules_conflict_too():
    rules = {"a": "IF x > 80 THEN REFER", "b": "IF NOT x <= 80 THEN DECLINE"}
    (conflict,) = found(planted(rules), "conflict")
    assert conflict.example["x"] > 80


def test_a_shared_branch_is_a_warning():
    (conflict,) = found(
        planted({"b": "IF x IS low OR y IS low THEN risk IS low"}, INPUTS), "conflict"
    )
    assert (conflict.severity, conflict.rules) == ("warning", ["low", "b"])


def test_a_rule_that_a_wider_one_always_outdoes():
    rule = "IF x IS low AND y IS low THEN risk IS high WITH {}".format
    (covered,) = found(planted({"narrow": rule(0.8)}, INPUTS), "duplicate_rule")
    assert covered.rules == ["narrow", "low"]
    assert not found(planted({"narrow": rule(0.9)}, INPUTS), "duplicate_rule")


def test_unused_terms_of_inputs_and_of_the_output():
    model = planted({"high": None}, {"x": number(THREE_TERMS)})
    unused = [(finding.inputs, finding.terms) for finding in found(model, "unused_term")]
    assert unused == [(["x"], ["high"]), ([], ["low"])]
