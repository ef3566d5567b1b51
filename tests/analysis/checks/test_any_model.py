"""Whatever the model, what a finding says is true, and what a fine grid shows is found."""

import msgspec
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scorewright.analysis.checks import check
from tests.analysis.checks.planted import SOUND_RULES, move, number, planted


def corners(count):
    return st.lists(st.sampled_from(range(0, 101, 10)), min_size=count, max_size=count).map(sorted)


shapes = st.one_of(
    st.fixed_dictionaries({kind: corners(count)})
    for kind, count in (("falling", 2), ("rising", 2), ("triangle", 3), ("trapezoid", 4))
)
terms = st.fixed_dictionaries({"p": shapes, "q": shapes})


def conditions(names):
    words = st.sampled_from(["p", "q", "VERY p", "SOMEWHAT q", "MISSING"])
    return st.recursive(
        st.builds("{} IS {}".format, st.sampled_from(names), words),
        lambda inner: (
            st.builds("NOT ({})".format, inner)
            | st.builds("({}) {} ({})".format, inner, st.sampled_from(["AND", "AND", "OR"]), inner)
        ),
        max_leaves=4,
    )


@st.composite
def models(draw, formula):
    directions = st.sampled_from([None, "safer", "riskier"])
    inputs = {
        name: number(draw(terms), optional=draw(st.booleans()), monotone=draw(directions))
        for name in "xy"
    }
    if formula:
        text = draw(st.sampled_from(["50 * x / y", "x - y", "max(x, y)", "x * x / 100"]))
        inputs["z"] = number(draw(terms), formula=text, monotone=draw(directions))
    rule = st.builds(
        "IF {} THEN risk IS {} WITH {}".format,
        conditions(list(inputs)),
        st.sampled_from(["low", "medium", "high"]),
        st.sampled_from([1, 0.5]),
    )
    rules = {f"r{k}": text for k, text in enumerate(draw(st.lists(rule, min_size=1, max_size=5)))}
    operator = draw(st.sampled_from(["min", "min", "product", "mean", {"gamma": 0.5}]))
    aggregation = draw(st.sampled_from(["max", "max", "max", "sum", "probor", "bounded"]))
    inference = {"and": operator, "aggregation": aggregation}
    return planted(dict.fromkeys(SOUND_RULES) | rules, inputs, inference=inference)


@settings(max_examples=40)
@given(models(formula=True))
def test_every_example_reproduces_its_finding(model):
    result = check(model)
    assert msgspec.json.decode(msgspec.json.encode(result), type=type(result)) == result
    for finding in result.findings:
        if finding.example is None:
            continue
        scored = model.score(finding.example)
        if finding.code == "gap":
            assert scored.match_index == 0
        elif finding.changed:
            assert f"{abs(move(model, finding)):.2f} points" in finding.message
        else:
            assert finding.rules[0] in {rule.id for rule in scored.fired_rules}


@settings(max_examples=40)
@given(models(formula=False))
def test_gaps_and_dead_rules_are_those_of_the_whole_grid(model):
    line = np.append(np.linspace(0, 100, 81), np.nan)
    grid = model.admit(np.array(np.meshgrid(line, line)).reshape(2, -1))
    values = np.ascontiguousarray(np.delete(grid.values, list(grid.errors), axis=1))
    fires = model.rules.strengths(values) > 0
    findings = check(model).findings
    dead = [name for name, row in zip(model.document.rules, fires, strict=True) if not row.any()]
    assert [finding.rules[0] for finding in findings if finding.code == "dead_rule"] == dead
    assert any(finding.code == "gap" for finding in findings) == (not fires.any(axis=0).all())


def test_the_demo_has_no_errors_and_the_same_findings_each_time(demo_model):
    result = check(demo_model)
    assert not result.has_errors
    assert check(demo_model) == result
