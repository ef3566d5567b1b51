"""Learned factors, judged through the engine that scores them."""

import numpy as np
import pytest
from scipy.special import expit

import scorewright
from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright.document.decision import Scale
from scorewright.document.inputs import CategoryInput, NumberInput
from scorewright.errors import DataError
from scorewright.fuzzy.compiler import degrees
from scorewright.learning.factors.bins import bin_inputs, find_twins
from scorewright.learning.factors.learner import learn_factors
from scorewright.learning.factors.naming import ModelSections
from scorewright.learning.factors.regression import Loans
from scorewright.learning.factors.selection import Binned, select

ROWS = 6000
POINTS = 20 / np.log(2)  # For one unit of log-odds.


def number(**fields):
    return NumberInput(type="number", **fields)


def category(*values):
    return CategoryInput(type="category", values=values, optional=True)


def normal(count, rows=ROWS):
    return np.random.default_rng(count).normal(size=(count, rows))


def outcomes(log_odds):
    return (np.random.default_rng(99).random(len(log_odds)) < expit(log_odds - 1.2)) * 1.0


def model_of(sections, **more):
    return scorewright.load({"format": 2, "name": "learned", **sections, **more})


def learn(columns, log_odds, specs=None, **options):
    specs = {name: (specs or {}).get(name) or number() for name in columns}
    values = np.array(list(columns.values()), float)
    learned = learn_factors(specs, Sample(values, outcomes(log_odds)), **options)
    return learned, model_of(learned.sections), values


def points(model, values, **changes):
    values = values.copy()
    for name, value in changes.items():
        values[list(model.document.inputs).index(name)] = value
    return model.rules.infer(values).fuzzy_output


def book():
    """Every kind of factor: gaps, codes, both at once, groups, a bend and an interaction."""
    income, debt, age, bureau, noise, gaps = normal(6)
    home = np.arange(ROWS) % 5.0
    # What is hidden is ordinary, so that the true risk can be known from the columns.
    income[np.abs(gaps) > 1.3], debt[::23], bureau[::19], home[::31] = 0, 0, 0, 0
    log_odds = 0.6 * (debt - income) + 0.5 * age**2 + 0.7 * (home > 2) - 0.5 * bureau - 0.8
    log_odds += 1.5 * (home > 2) * (-bureau).clip(0, 2) + (gaps > 1.3) - (gaps < -1.3)
    columns = {
        "income": np.select([gaps > 1.3, gaps < -1.3], [np.nan, -99], income),
        "debt": np.where(np.arange(ROWS) % 23 == 0, np.nan, debt),
        "age": age,
        "bureau": np.where(np.arange(ROWS) % 19 == 0, -99, bureau),
        "home": np.where(np.arange(ROWS) % 31 == 0, np.nan, home),
        "noise": noise,
    }
    specs = {name: number(optional=True) for name in columns}
    specs["income"] = number(optional=True, special={"withheld": -99})
    specs["bureau"] = number(special={"no_record": -99})
    specs["home"] = category("owner", "not", "with parents", "rent", "other")
    return columns, log_odds, specs


@pytest.fixture(scope="module")
def learned_book():
    return learn(*book())


def test_the_engine_gives_the_fitted_points():
    columns, log_odds, specs = book()
    values = np.array(list(columns.values()))
    bins, places = bin_inputs(specs, values)
    data = Binned(bins, places, find_twins(bins, places), ())
    scorecard = select(data, Loans(outcomes(log_odds), np.ones(ROWS))).with_interactions
    scale = Scale(pdo=2000)  # So that whole points lose next to nothing.
    written = ModelSections(scorecard, specs, scale)
    inputs = {
        name: spec.model_dump(exclude_unset=True) | {"terms": written.terms.get(name, {})}
        for name, spec in specs.items()
    }
    sections = {"inputs": inputs, "factors": written.factors, "rules": written.rules}
    model = model_of(sections, base_points=written.base_points)
    assert any(" AND " in rule for rule in written.rules.values())
    fitted = scale.line.intercept + scale.line.slope * scorecard.log_odds
    assert points(model, values) == pytest.approx(fitted, abs=len(written.factors))


def test_it_comes_close_to_the_true_risk(learned_book):
    log_odds = book()[1]
    defaulted = outcomes(log_odds)
    best = auc(log_odds, Sample.of(defaulted)).value
    assert auc(-learned_book[0].held_out, Sample.of(defaulted)).value > best - 0.015


def test_every_applicant_matches_and_each_factor_averages_zero(learned_book):
    _, model, values = learned_book
    factors = model.rules.infer_blocks(values)
    assert factors.match_index.min() >= 0.05
    assert np.abs(factors.fuzzy_output.mean(axis=1)).max() < 0.6


def test_terms_add_up_to_one_between_round_corners(learned_book):
    terms = learned_book[1].document.inputs["income"].terms
    assert 2 <= len(terms) <= 5
    total = sum(degrees(shape, np.linspace(-5, 5, 101)) for shape in terms.values())
    assert total == pytest.approx(1)
    assert all(x == round(x, 2) for shape in terms.values() for x in shape.corners)


def test_directions_hold_for_every_applicant(learned_book):
    learned, model, values = learned_book
    inputs = model.document.inputs
    assert inputs["age"].monotone is None
    assert abs(learned.bends["age"]) < 0.6
    for name, way in {"income": "safer", "debt": "riskier", "bureau": "safer"}.items():
        assert inputs[name].monotone == way
        sweep = [points(model, values[:, :500], **{name: x}) for x in np.linspace(-4, 4, 81)]
        assert (np.diff(sweep, axis=0) * (1 if way == "safer" else -1)).min() > -1e-9


def test_a_declared_direction_stands_and_a_free_input_has_none():
    x, y, z = normal(3)
    log_odds = x + y + z + 1.5 * (np.abs(z + 1) < 0.3)
    specs = {"x": number(monotone="safer")}
    learned, model, values = learn({"x": x, "y": y, "z": z}, log_odds, specs, free=["z"])
    inputs = model.document.inputs
    assert [spec.monotone for spec in inputs.values()] == ["safer", "riskier", None]
    assert learned.left_out == {"x": "reversed"}
    assert inputs["x"].optional
    assert points(model, values, z=-0.4).mean() > points(model, values, z=-1).mean()


def test_an_input_that_would_pull_against_its_own_trend_is_left_out():
    x, own = normal(2)
    learned, _, _ = learn({"x": x, "y": x + 0.6 * own}, 1.2 * x - 0.5 * own)
    assert learned.left_out == {"y": "reversed"}


def test_twins_count_once_and_a_formula_cannot_undo_a_direction():
    x, y = np.exp(normal(2))
    columns = {"x": x, "in_cents": 100 * x, "y": y, "ratio": x / y}
    learned, _, _ = learn(columns, np.log(x / y), {"ratio": number(formula="x / y")})
    assert learned.left_out == {"in_cents": "twin", "ratio": "formula"}
    assert learned.twin_of == {"in_cents": "x"}


def test_many_useful_inputs_still_make_a_short_model():
    values = normal(30)
    learned, _, _ = learn({f"x{n}": x for n, x in enumerate(values)}, 0.3 * values.sum(axis=0))
    assert len(learned.sections["factors"]) == 20
    assert len(learned.sections["rules"]) <= 80
    assert set(learned.left_out.values()) == {"no_room"}


def test_held_out_points_are_not_flattered_by_selection():
    values = normal(40, 500)
    learned, model, _ = learn({f"x{n}": x for n, x in enumerate(values)}, np.zeros(500))
    defaulted = outcomes(np.zeros(500))
    assert auc(-points(model, values), Sample.of(defaulted)).value > 0.65
    assert auc(-learned.held_out, Sample.of(defaulted)).value < 0.57


def test_a_small_book_keeps_correlated_inputs_and_still_states_the_right_odds():
    common, *own = normal(9, 20_600)
    values = 0.8 * common + 0.6 * np.array(own)
    log_odds = 0.2 * values.sum(axis=0)
    columns = {f"x{n}": x[:600] for n, x in enumerate(values)}
    learned, model, _ = learn(columns, log_odds[:600])
    assert not learned.left_out
    fitted = -points(model, values[:, 600:]) / POINTS
    assert np.corrcoef(fitted, log_odds[600:])[0, 1] > 0.97
    assert np.polyfit(fitted, log_odds[600:], 1)[0] == pytest.approx(1, abs=0.15)


def test_a_rare_gap_has_no_rule_and_hiding_an_ordinary_value_does_not_pay():
    x, y = normal(2)
    log_odds = x + 0.3 * y
    x[:29], x[29:58], y[100:135] = np.nan, -99, np.nan
    specs = {"x": number(optional=True, special={"withheld": -99}), "y": number(optional=True)}
    _, model, values = learn({"x": x, "y": y}, log_odds, specs)
    match_index = model.rules.infer(values).match_index
    assert match_index[:58].max() == 0
    assert match_index[58:].min() >= 0.5
    assert points(model, values, y=np.nan).mean() <= points(model, values, y=0).mean() + 1


def test_gaps_that_come_together_are_not_each_charged_for_doubt():
    values, thin = normal(12, 1500), np.arange(1500) < 50
    values[:, thin] = 0
    log_odds = 0.3 * values.sum(axis=0)
    values[:, thin] = np.nan
    columns = {f"x{n}": column for n, column in enumerate(values)}
    _, model, values = learn(columns, log_odds, dict.fromkeys(columns, number(optional=True)))
    scores = points(model, values)
    assert abs(scores[thin].mean() - scores[~thin].mean()) < POINTS / 4


def test_an_interaction_is_not_taken_to_make_up_for_shrunken_points():
    values = normal(6, 1000)
    model = learn({f"x{n}": column for n, column in enumerate(values)}, values.sum(axis=0) / 2)[1]
    assert [len(block.inputs) for block in model.document.blocks.values()] == [1] * 6


def test_a_handful_of_loans_earns_no_extreme_points():
    x, y = normal(2)
    state = np.arange(ROWS) % 50.0
    few = np.arange(ROWS) < 8
    specs = {"state": category(*(f"s{n}" for n in range(50))), "job": category("clerk", "diver")}
    columns = {"x": x, "y": np.where(few, 50, y), "state": state, "job": few}
    learned, model, values = learn(columns, x + 0.3 * y + 9 * few, specs)
    assert learned.left_out["state"] == "weak"
    assert np.ptp([points(model, values, job=job).mean() for job in (0, 1)]) < 10
    assert points(model, values, y=50) == pytest.approx(points(model, values, y=3))


def test_awkward_names_still_parse_and_mean_the_same():
    x, y = normal(2)
    kind = np.where(np.arange(ROWS) % 7 == 0, np.nan, np.arange(ROWS) % 3)
    specs = {"IF": category("missing", "high", 'a "b"'), "x": number(special={"low": -99})}
    columns = {"x": x, "x_points": y, "IF": kind}
    _, model, values = learn(columns, x + y + np.nan_to_num(kind, nan=3) - 1, specs)
    assert not model.document.factors.keys() & model.document.inputs.keys()
    assert model.rules.infer(values).match_index.min() >= 0.5
    by_kind = [points(model, values, IF=kind).mean() for kind in (0, 1, 2, np.nan)]
    assert np.diff(by_kind) == pytest.approx(-POINTS, abs=8)


def test_inputs_that_say_nothing_are_refused():
    with pytest.raises(DataError, match="no input tells the defaults from the repayments"):
        learn_factors({"x": number()}, Sample(np.arange(400.0)[None] // 200, np.arange(400.0) % 2))


def test_an_interactions_complement_has_no_double_negative(learned_book):
    rules = learned_book[1].document.rules
    complements = [text for id, text in rules.items() if id.endswith("otherwise")]
    assert complements
    assert all(" OR " in text and "NOT (" not in text for text in complements)


def test_a_group_of_values_is_named_after_its_points_and_not_its_rank():
    kind = np.arange(ROWS) % 8.0
    specs = {"kind": category(*(f"kind #{n}" for n in range(8)))}
    _, model, _ = learn({"kind": kind}, np.select([kind == 0, kind == 1], [-1, 1]), specs)
    groups = model.document.inputs["kind"].terms
    assert groups
    assert groups.keys() <= {"below_average_risk", "average_risk", "above_average_risk"}
