"""Our engine against scikit-fuzzy, on generated rule bases."""

from random import Random

import numpy as np
import pytest

import scorewright
from scorewright.analysis.probing.applicants import Applicants
from scorewright.analysis.verification.comparison import verify
from tests.analysis.checks.planted import THREE_TERMS, number, planted
from tests.fuzzy import generated
from tests.models import RISK, dials, loan

METHODS = [
    {},
    {"implication": "product"},
    {"implication": "einstein", "aggregation": "probor"},
    {"aggregation": "sum", "defuzzifier": "bisector"},
    {"defuzzifier": "mean_of_maximum"},
    {"implication": "product", "defuzzifier": "largest_of_maximum"},
    {"samples": 101},
]


@pytest.mark.parametrize("seed", range(56))
def test_the_engines_agree_on_generated_rule_bases(seed):
    random = Random(seed)
    data = generated.rule_base(
        random, generated.ANDS[seed % 8], generated.LINEAR + generated.CURVED
    )
    if seed % 7 < 4 and seed % 3 == 0:
        data["output"]["terms"] = generated.terms(random, generated.CURVED, 4)
    data["inference"] |= METHODS[seed % 7]
    model = scorewright.load(data)
    result = verify(model, Applicants(model.document).for_every_rule(12))
    assert result.agrees, result


def test_singletons_agree():
    output = RISK | {"terms": {"low": {"singleton": 10}, "high": {"singleton": 70}}}
    model = dials(["IF a IS on THEN risk IS low", "IF b IS on THEN risk IS high"], output=output)
    result = verify(model, Applicants(model.document).for_every_rule(20))
    assert result.agrees
    assert "singleton outputs" in result.by_formula


@pytest.mark.parametrize("defuzzifier", ["centroid", "bisector", "smallest_of_maximum"])
@pytest.mark.parametrize("slip", [0.03, np.nan])
def test_a_wrong_output_is_found(defuzzifier, slip):
    model = loan(inference={"defuzzifier": defuzzifier})
    [(name, right)] = model.rules.defuzzifiers.items()
    model.rules.defuzzifiers[name] = lambda levels: right(levels) + slip
    result = verify(model, Applicants(model.document).for_every_rule(10))
    assert not result.agrees
    assert result.differences.max() == pytest.approx(np.nan_to_num(slip, nan=np.inf), abs=5e-3)


def test_a_wrong_strength_is_found():
    model = loan()
    right = model.rules.strengths
    model.rules.strengths = lambda values: right(values) * 0.999
    assert not verify(model, Applicants(model.document).for_every_rule(10)).agrees


def test_what_was_not_checked_is_named():
    never = {"never": "IF income IS low AND income IS high THEN risk IS low"}
    model = loan(never, inference={"and": {"werners": 1}})
    result = verify(model, Applicants(model.document).for_every_rule(40))
    unchecked = "\n".join(result.unchecked)
    assert all(name in unchecked for name in ("`financed`", "`over-limit`", "fired: `never`"))
    assert "the AND `werners`" in result.by_formula


def test_synthetic_applicants_fire_a_narrow_rule_at_many_strengths():
    spots = dict.fromkeys("abcde", number(THREE_TERMS | {"spot": {"triangle": [37, 37.5, 38]}}))
    narrow = "IF " + " AND ".join(f"{name} IS spot" for name in spots) + " THEN risk IS high"
    model = planted({"narrow": narrow}, spots)
    strengths = model.rules.strengths(Applicants(model.document).for_every_rule(200))
    assert len(set(strengths[-1])) > 15
