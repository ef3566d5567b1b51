"""Factors in points, and a network within its limit. The figures were worked out by hand."""

import math
from pathlib import Path

import numpy as np
import pytest

import scorewright
from scorewright.document.network import pack
from scorewright.formats.model_file import parse_text
from tests.models import errors_of

APPLICANT = {"income": 95, "years": 1, "home": "rent"}


def factors_data(rules=(), **sections):
    """A model with a factor of singletons, one of triangles, and one over two inputs."""
    income = {"low": {"falling": [60, 200]}, "high": {"rising": [60, 200]}}
    years = {"short": {"falling": [0, 5]}, "long": {"rising": [0, 5]}}
    rules = {
        "low-income": "IF income IS low THEN affordability IS poor",
        "high-income": "IF income IS high THEN affordability IS good",
        "newcomer": "IF years IS short THEN loyalty IS poor",
        "regular": "IF years IS long THEN loyalty IS good",
        "exposed": "IF home IS rent AND income IS low THEN exposure IS poor",
        "sheltered": "IF NOT (home IS rent AND income IS low) THEN exposure IS fair",
        **dict(rules),
    }
    return {
        "format": 2,
        "name": "loan",
        "inputs": {
            "income": {"type": "number", "min": 0, "terms": income},
            "years": {"type": "number", "optional": True, "terms": years},
            "home": {"type": "category", "optional": True, "values": ["owner", "rent"]},
        },
        "base_points": 550,
        "factors": {
            "affordability": {"terms": {"poor": {"singleton": -40}, "good": {"singleton": 30}}},
            "loyalty": {
                "range": [-30, 30],
                "terms": {"poor": {"triangle": [-30, -15, 0]}, "good": {"triangle": [0, 15, 30]}},
            },
            "exposure": {"terms": {"poor": {"singleton": -12}, "fair": {"singleton": 0}}},
        },
        "rules": {id: rule for id, rule in rules.items() if rule},
        "policy": {"approve_from": 540, "decline_below": 520},
        **sections,
    }


def factors(rules=(), **sections):
    return scorewright.load(factors_data(rules, **sections))


def network(**keys):
    """Its output is 0.5 × (income − 100) + 4 × years, from 0 to 200 and from 0 to 10."""
    inputs = {
        "income": {"type": "number", "corners": [0, 200]},
        "years": {"type": "number", "corners": [0, 10]},
    }
    weights = pack([[[0], [-50], [50], [0], [0], [40]]])
    layer = {"units": 1, "activation": "linear", "weights": weights, "biases": pack([[0]])}
    return {"inputs": inputs, "members": 1, "layers": [layer], **keys}


def crowd():
    random = np.random.default_rng(0)
    return [
        {"income": random.uniform(0, 250), "years": years, "home": home}
        for years in [None, *random.uniform(0, 8, 40)]
        for home in ("owner", "rent", None)
    ]


def test_the_factors_points_add_up_to_the_score():
    result = factors().score(APPLICANT)
    # Clipped at 0.8 and 0.2, the two triangles keep 0.96 and 0.36 of their areas.
    loyalty = 15 * (0.36 - 0.96) / (0.36 + 0.96)
    points = {name: factor.points for name, factor in result.factors.items()}
    assert points == {"affordability": -22.5, "loyalty": round(loyalty, 2), "exposure": -9}
    assert [factor.match_index for factor in result.factors.values()] == [0.75, 0.8, 0.75]
    assert (result.score, result.fuzzy_score, result.match_index) == (511.68, 511.68, 0.75)
    assert result.contributions == {"income": -27, "years": -6.82, "home": -4.5}
    assert (result.base_score, result.decision, result.neural_score) == (550, "decline", None)
    odds = 50 * 2 ** ((518.5 + loyalty - 600) / 20)
    assert result.probability_of_default == pytest.approx(1 / (1 + odds))
    assert "adjustment" not in result.to_dict()


def test_a_silent_factor_counts_nothing_and_never_approves():
    result = factors().score({"income": 200, "home": "owner"})
    assert (result.factors["loyalty"].points, result.score, result.match_index) == (0, 580, 0)
    assert result.decision == "refer"


def test_a_factor_that_the_cuts_silence_never_approves():
    applicant = {"income": 200, "years": 2.5, "home": "owner"}
    assert factors().score(applicant).decision == "approve"
    assert factors(inference={"alpha_cut": 0.6}).score(applicant).decision == "refer"
    data = factors_data()
    data["factors"]["loyalty"]["lambda_cut"] = 0
    assert scorewright.load(data).score(applicant).decision == "refer"


def test_a_factor_that_no_rule_concludes_is_ignored():
    result = factors({"newcomer": None, "regular": None}).score({"income": 200, "home": "owner"})
    assert (result.score, result.match_index, result.decision) == (580, 1, "approve")


def test_without_any_rule_that_fires_there_is_no_score():
    only_years = dict.fromkeys(["low-income", "high-income", "exposed", "sheltered"])
    result = factors(only_years).score({"income": 200})
    assert (result.score, result.decision, result.contributions) == (None, "refer", {})


def test_a_factors_own_lambda_cut_replaces_the_models():
    data = factors_data(inference={"lambda_cut": {"poor": 0.25}})
    assert scorewright.load(data).score(APPLICANT).factors["affordability"].points == -5
    data["factors"]["affordability"]["lambda_cut"] = 1
    result = scorewright.load(data).score(APPLICANT)
    assert (result.factors["affordability"].points, result.factors["exposure"].points) == (
        -22.5,
        -6,
    )


def test_the_network_adjusts_within_its_limit():
    model = factors(network=network(limit=10))
    result = model.score(APPLICANT)
    assert result.adjustment == round(10 * math.tanh(1.5 / 10), 2) == 1.49
    assert (result.fuzzy_score, result.score, result.neural_score) == (511.68, 513.17, 551.49)
    assert max(abs(each.adjustment) for each in model.score_many(crowd())) == 10


def test_a_rule_made_ten_points_harsher_lowers_the_score_by_ten():
    data, applicant = factors_data(network=network(limit=40)), APPLICANT | {"income": 50}
    before = scorewright.load(data).score(applicant).score
    data["factors"]["affordability"]["terms"]["poor"] = {"singleton": -50}
    assert scorewright.load(data).score(applicant).score == round(before - 10, 2)


def test_deleting_an_inputs_rules_takes_it_out_of_the_network_too():
    model = factors({"newcomer": None, "regular": None}, network=network(limit=40))
    first, *others = (model.score(APPLICANT | {"years": years}) for years in (0, 9, None))
    assert others == [first, first]
    assert first.contributions.keys() == {"income", "home"}


@pytest.mark.parametrize(
    "sections",
    [
        {},
        {"network": network(limit=20)},
        {"network": network(), "blend": {"network_share": 0.1}},
        {
            "training": {"rows": 9, "defaults": 1, "inputs": {"years": {"missing": 9}}},
            "network": network(limit=20),
        },
        {
            "rules": {
                "bonus": "ALWAYS loyalty IS good",
                "low": "IF income IS low THEN exposure IS poor",
            }
        },
    ],
)
def test_every_figure_adds_up_to_the_hundredth_alone_or_in_a_batch(sections):
    model, applicants = scorewright.load(factors_data() | sections), crowd()
    results = model.score_many(applicants)
    assert results == [model.score(applicant) for applicant in applicants]
    for result in results:
        assert round(result.base_score + sum(result.contributions.values()), 2) == result.score
        assert round(550 + sum(f.points for f in result.factors.values()), 2) == result.fuzzy_score
        if result.adjustment is not None:
            assert round(result.fuzzy_score + result.adjustment, 2) == result.score


def test_the_scale_moves_the_probability_and_not_the_score():
    first, second = (
        factors(network=network(limit=20), scale={"odds": odds}).score(APPLICANT)
        for odds in (50, 5)
    )
    assert first.score == second.score
    assert first.probability_of_default < second.probability_of_default


def test_an_optional_input_that_nothing_reads_raises_no_warning():
    model = factors({"exposed": None, "sheltered": None})
    assert model.score({"income": 200, "years": 5, "home": "boat"}).decision == "approve"


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"format": 1}, "format: `factors` and a network's `limit` need `format: 2`"),
        ({"base_points": None}, "base_points: this is required"),
        ({"network": network(limit=9), "blend": {"network_share": 0.5}}, "blend: a network with"),
        (
            {"factors": {"f": {"terms": {"t": {"triangle": [0, 1, 2]}}}}, "rules": {}},
            "need a `range`",
        ),
        (
            {"rules": {"r": "ALWAYS loyality IS good"}},
            "no factor `loyality`; did you mean `loyalty`?",
        ),
        ({"rules": {"r": "ALWAYS exposure IS good"}}, "no term `good` on `exposure`"),
    ],
)
def test_a_wrong_document_is_refused_with_its_cause(sections, message):
    [found] = errors_of(factors_data() | sections)
    assert message in found


def test_the_manuals_example_scores_as_its_page_says():
    page = (Path(__file__).parents[2] / "docs" / "model-file.md").read_text("utf-8")
    model = scorewright.Model(parse_text(page.split("```yaml\n")[2].split("```")[0]))
    result = model.score({"income": 95, "seniority": 5})
    assert (result.factors["affordability"].points, result.score) == (-22.5, 542.5)
    assert result.reasons[0].reason_code == "R07"
