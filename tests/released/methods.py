"""A model for every shape, operator, defuzzifier and activation, with applications to score."""

from functools import partial
from itertools import product
from random import Random
from typing import get_args

import numpy as np

import scorewright
from scorewright.document.inference import DUALS, Aggregation, Defuzzifier, Implication
from scorewright.document.network import Activation, pack
from tests.fuzzy import generated

APPLICATIONS = 16
SHAPES = (*generated.LINEAR, *generated.CURVED)
SINGLETONS = {f"t{number}": {"singleton": 10 + 25 * number} for number in range(4)}


def cases():
    """Each case's document and applications, drawn again until its scores differ."""
    found = {}
    for seed in range(40):
        random = Random(seed)
        for name, document in documents(random):
            document["policy"] = {"approve_from": 550, "decline_below": 520}
            applications = [generated.application(random) for _ in range(APPLICATIONS)]
            if name not in found:
                results = scorewright.load(document).score_many(applications)
                if len({result.score for result in results} - {None}) >= (
                    3 if "singletons" in name else 6
                ):
                    found[name] = document, applications
    assert found.keys() == dict(documents(Random(0))).keys()
    return found


def documents(random):
    rule_base = partial(_rule_base, random)
    for kind in SHAPES:
        yield rule_base(f"input-{kind}", input_kinds=[kind])
        name, document = rule_base(f"output-{kind}")
        document["output"]["terms"] = generated.terms(random, [kind], 4)
        yield name, document
    name, document = rule_base("input-singleton")
    document["inputs"]["x0"]["terms"]["t0"] = {"singleton": 50}
    document["rules"]["spike"] = "IF NOT x0 IS t0 THEN y IS t2 WITH 0.4"
    yield name, document

    for operator in generated.ANDS:
        [(kind, parameter)] = ({operator: None} if isinstance(operator, str) else operator).items()
        yield rule_base(f"and-{kind}", **{"and": operator, "or": None})
        dual = DUALS[kind] if parameter is None else {DUALS[kind]: parameter}
        yield rule_base(f"or-{DUALS[kind]}", **{"or": dual})
    for implication, aggregation in product(get_args(Implication), get_args(Aggregation)):
        settings = {"implication": implication, "aggregation": aggregation}
        yield rule_base(f"{implication}-{aggregation}", **settings)

    for defuzzifier in get_args(Defuzzifier):
        yield rule_base(defuzzifier, defuzzifier=defuzzifier)
        yield rule_base(f"{defuzzifier}-sampled", defuzzifier=defuzzifier, samples=101)
        yield rule_base(f"{defuzzifier}-summed", defuzzifier=defuzzifier, aggregation="sum")
        for label, terms in [
            ("singletons", SINGLETONS),
            ("curves", generated.terms(random, generated.CURVED, 4)),
        ]:
            name, document = rule_base(f"{defuzzifier}-{label}", defuzzifier=defuzzifier)
            document["output"]["terms"] = terms
            yield name, document

    for activation in get_args(Activation):
        name, document = rule_base(f"network-{activation}")
        yield name, document | {"network": network(activation), "blend": {"network_share": 0.6}}

    name, document = rule_base("formulas-and-crisp-rules")
    document["output"]["higher_is"] = "safer"
    for number, formula in enumerate(["x0 / max(x1, 1)", "min(x0, x2) * 2 - (x1 + 3)"]):
        terms = {"high": {"rising": [0, 3 + 60 * number]}}
        document["inputs"][f"f{number}"] = {"type": "number", "formula": formula, "terms": terms}
        document["rules"][f"f{number}"] = f"IF f{number} IS high THEN y IS t{number}"
    document["rules"]["limit"] = "IF x0 > 80 THEN DECLINE"
    document["rules"]["look"] = "IF x1 <= 20 OR kind IS c THEN REFER"
    yield name, document


def _rule_base(random, name, input_kinds=generated.LINEAR, **inference):
    document = generated.rule_base(random, input_kinds=input_kinds)
    document["inference"] |= inference
    # So that every case has several conclusions at once, through both an AND and an OR.
    document["rules"] |= {
        "both": "IF NOT x0 IS t0 AND x1 IS SOMEWHAT t1 AND NOT x2 IS t2 THEN y IS t0",
        "either": "IF x0 IS t1 OR x1 IS VERY t2 OR x2 IS t0 THEN y IS t3 WITH 0.8",
        "kind": "IF kind IS fine AND NOT x1 IS t0 THEN y IS t2 WITH 0.6",
    }
    return name, document


def network(activation):
    random, members = np.random.default_rng(0), 2
    number = {"type": "number", "special": [-9], "corners": [0, 30, 60, 100]}
    inputs = {"x0": number, "x1": number, "kind": {"type": "category", "values": ["a", "b"]}}
    layers = [
        {
            "units": units,
            "activation": activation if units > 1 else "linear",
            "weights": pack(random.normal(0, 0.5, (members, fan_in, units))),
            "biases": pack(random.normal(0, 0.5, (members, units))),
        }
        for fan_in, units in [(15, 20), (20, 5), (5, 1)]
    ]
    return {"inputs": inputs, "members": members, "layers": layers}
