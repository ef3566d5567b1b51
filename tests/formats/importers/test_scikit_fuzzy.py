import numpy as np
import pytest
import skfuzzy
from skfuzzy import control

from scorewright import ModelError, ScorewrightError, from_skfuzzy

# scikit-fuzzy passes NumPy's `out` by position.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:skfuzzy")


def loan(method="centroid", **operators):
    income = control.Antecedent(np.arange(0, 201, 10), "monthly income")
    debt = control.Antecedent(np.linspace(0, 1, 101), "debt")
    risk = control.Consequent(np.linspace(0, 100, 10_001), "risk", method)
    income.automf(3, names=["low", "fair", "high"])
    debt["heavy"] = skfuzzy.gaussmf(debt.universe, 1, 0.3)
    risk["small"] = skfuzzy.trapmf(risk.universe, [0, 0, 20, 60])
    risk["large"] = skfuzzy.trimf(risk.universe, [40, 80, 100])
    rules = [
        control.Rule(income["low"] | debt["heavy"], risk["large"], "stretched", **operators),
        control.Rule(~(income["low"] & debt["heavy"]) & income["high"], risk["small"], **operators),
        control.Rule(income["fair"], [risk["small"] % 0.6, risk["large"] % 0.3], **operators),
    ]
    return rules, debt, risk


@pytest.mark.parametrize(
    ("method", "operators"),
    [
        ("centroid", {}),
        ("centroid", {"and_func": np.multiply, "or_func": lambda a, b: a + b - a * b}),
        ("bisector", {}),
        ("mom", {}),
    ],
)
def test_the_model_gives_what_the_simulation_gives(method, operators):
    system = control.ControlSystem(loan(method, **operators)[0])
    simulation = control.ControlSystemSimulation(system, cache=False)
    model = from_skfuzzy(simulation)
    for income, debt in np.random.default_rng(0).random((5, 2)):
        application = {"monthly income": 200 * income, "debt": debt}
        simulation.inputs(application)
        simulation.compute()
        expected = pytest.approx(simulation.output["risk"], abs=1e-2)
        assert model.score(application).fuzzy_output == expected


def test_sampled_terms_come_back_as_their_corners():
    document = from_skfuzzy(control.ControlSystem(loan()[0]), higher_is="safer").document
    assert list(document.inputs) == ["monthly income", "debt"]
    assert document.inputs["monthly income"].terms["fair"].triangle == (0, 100, 200)
    assert document.output.terms["small"].falling == (20, 60)
    assert list(document.rules) == ["stretched", "rule-2", "rule-3", "rule-3-2"]
    assert document.output.higher_is == "safer"
    assert "a value outside them is an error" in document.description


def test_a_chained_output_converts_only_as_an_offer():
    rules, _, risk = loan()
    rate = control.Consequent(np.arange(10), "rate")
    rate.automf(3)
    system = control.ControlSystem([*rules, control.Rule(risk["large"], rate["good"])])
    with pytest.raises(ModelError, match="rule 4: chained outputs"):
        from_skfuzzy(system, output="rate")
    assert len(from_skfuzzy(system, output="risk").document.rules) == 5


def test_unknown_operators_are_refused_by_name():
    with pytest.raises(ModelError, match="the AND `hypot`"):
        from_skfuzzy(control.ControlSystem(loan(and_func=np.hypot)[0]))
    rules, _, risk = loan()
    risk.accumulation_method = control.accumulation_mult
    with pytest.raises(ModelError, match="`accumulation_mult`"):
        from_skfuzzy(control.ControlSystem(rules))
    with pytest.raises(ScorewrightError, match="ControlSystem"):
        from_skfuzzy(rules)
