import pytest

from scorewright.analysis.checks import check, stability
from tests.analysis.checks.planted import THREE_TERMS, found, move, number, planted, ratio

# With many other corners, not even drawing among the corners hits all five spots by chance.
BANDS = {f"from_{start}": {"rising": [start, start + 5]} for start in range(0, 100, 10)}
SPOTS = dict.fromkeys("abcde", number(BANDS | {"spot": {"triangle": [37, 37.5, 38]}}))
AT_SPOTS = " AND ".join(f"{name} IS spot" for name in SPOTS)


def test_a_small_jump_behind_five_narrow_terms():
    inputs = SPOTS | {"y": number({"over": {"rising": [61.3, 61.3]}})}
    model = planted({"step": f"IF y IS over AND {AT_SPOTS} THEN risk IS high WITH 0.005"}, inputs)
    (jump,) = found(model, "jump")
    assert (jump.inputs, jump.rules) == (["y"], ["step"])
    assert jump.example["y"] < 61.3 <= jump.changed["y"] < 61.31
    assert 0.02 <= -move(model, jump) < 2
    assert f"{-move(model, jump):.2f} points" in jump.message


def test_a_jump_is_found_among_slopes_when_few_rows_can_be_afforded(monkeypatch):
    monkeypatch.setattr(stability, "MOST_ROWS", 1)
    inputs = {"x": number(THREE_TERMS | {"over": {"rising": [61.3, 61.3]}})}
    model = planted({"step": "IF x IS over THEN risk IS high WITH 0.002"}, inputs)
    (jump,) = found(model, "jump")
    assert jump.example["x"] < 61.3 <= jump.changed["x"]
    assert 0.02 <= -move(model, jump) < 0.5


def test_a_jump_across_one_silent_point():
    model = planted({"mid": None})
    (jump,) = found(model, "jump")
    assert move(model, jump) > 50


def test_a_jump_at_a_singleton():
    inputs = {"y": number({"just": {"singleton": 12}})}
    model = planted({"spike": "IF y IS just THEN risk IS high"}, inputs)
    (jump,) = found(model, "jump")
    assert abs(move(model, jump)) > 10


def test_a_jump_in_a_formula_is_shown_through_an_operand():
    inputs = ratio({"over": {"rising": [0.8, 0.8]}})
    model = planted({"step": "IF share IS over THEN risk IS high"}, inputs)
    (jump,) = found(model, "jump")
    assert jump.inputs == ["share"]
    assert move(model, jump) < -10


@pytest.mark.parametrize(
    "inference", [{"alpha_cut": 0.013}, {"defuzzifier": "mean_of_maximum"}], ids=str
)
def test_settings_that_make_the_score_jump(inference):
    model = planted(inference=inference)
    jumps = found(model, "jump")
    assert jumps
    for jump in jumps:
        assert abs(jump.changed["x"] - jump.example["x"]) < 0.01
        assert abs(move(model, jump)) > 0.5


def test_crisp_rules_missing_values_and_edges_at_the_bounds_are_no_jumps():
    terms = THREE_TERMS | {"low": {"trapezoid": [0, 0, 10, 50]}}
    rules = {"limit": "IF x > 70 THEN DECLINE", "none": "IF x IS MISSING THEN risk IS high"}
    model = planted(rules, {"x": number(terms, optional=True, special={"withheld": 90})})
    assert check(model).findings == []


def test_a_steep_slope_is_no_jump():
    inputs = {"y": number(THREE_TERMS | {"over": {"rising": [61.3, 61.31]}})}
    model = planted({"cliff": "IF y IS over THEN risk IS high"}, inputs)
    assert not found(model, "jump")
    (steep,) = found(model, "steep")
    assert steep.rules == ["cliff"]
    assert steep.changed["y"] - steep.example["y"] <= 0.8 + 1e-6
    assert -move(model, steep) == pytest.approx(check(model).stability[0].points)


def test_the_stability_measure_is_the_steepest_change_over_one_percent():
    model = planted()
    scores = [model.score({"x": step / 50}).score for step in range(5001)]
    steepest = max(abs(b - a) for a, b in zip(scores, scores[40:], strict=False))
    (measure,) = check(model).stability
    assert (measure.step, measure.points) == (0.8, pytest.approx(steepest, rel=0.02))


def test_a_declared_direction():
    assert not check(planted(inputs={"x": number(monotone="safer")})).has_errors
    model = planted(inputs={"x": number(monotone="riskier")})
    (reversal,) = found(model, "not_monotone")
    assert (reversal.severity, reversal.inputs) == ("error", ["x"])
    assert reversal.changed["x"] > reversal.example["x"]
    assert move(model, reversal) > 50


def test_a_reversal_behind_five_narrow_terms():
    rule = f"IF x IS high AND {AT_SPOTS} THEN risk IS high"
    model = planted({"odd": rule}, SPOTS | {"x": number(monotone="safer")})
    (reversal,) = found(model, "not_monotone")
    assert "odd" in reversal.rules
    assert move(model, reversal) < 0


def test_a_reversal_of_a_formula_is_shown_through_an_operand():
    inputs = ratio({"over": {"rising": [0.5, 0.9]}}, monotone="riskier")
    model = planted({"odd": "IF share IS over THEN risk IS low"}, inputs)
    (reversal,) = found(model, "not_monotone")
    first, second = reversal.example, reversal.example | reversal.changed
    assert second["part"] / second["whole"] > first["part"] / first["whole"]
    assert move(model, reversal) > 0


def test_a_reversal_that_no_application_can_show_is_no_error():
    spec = {"formula": "x + 200", "terms": {"small": {"falling": [0, 100]}}, "monotone": "safer"}
    model = planted({"odd": "IF y IS small THEN risk IS low"}, {"y": {"type": "number", **spec}})
    assert not check(model).has_errors
