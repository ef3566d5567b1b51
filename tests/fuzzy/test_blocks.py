"""A factor gives what the same rules give as a model of their own."""

from random import Random

import numpy as np
import pytest

import scorewright
from tests.fuzzy import generated


@pytest.mark.parametrize("seed", range(12))
def test_each_factor_is_the_whole_inference(seed):
    random = Random(seed)
    first = generated.rule_base(random, random.choice(generated.ANDS))
    first["inference"]["aggregation"] = ("max", "max", "sum")[seed % 3]
    singletons = {f"t{n}": {"singleton": random.choice([0, 20, 20, 75])} for n in range(4)}
    alone = {"a": first}
    for name, terms in [("b", singletons), ("c", generated.terms(random, generated.CURVED, 4))]:
        rules = generated.rule_base(random)["rules"]
        alone[name] = first | {"rules": rules, "output": first["output"] | {"terms": terms}}
    rules = [
        (f"{name}-{id}", rule.replace(" y IS ", f" {name} IS "))
        for name, data in alone.items()
        for id, rule in data["rules"].items()
    ]
    random.shuffle(rules)
    factors = {n: {"range": [0, 100], "terms": d["output"]["terms"]} for n, d in alone.items()}
    sections = {"format": 2, "output": None, "base_points": 500, "factors": factors}
    model = scorewright.load(first | sections | {"rules": dict(rules)})

    values = model.read([generated.application(random) for _ in range(300)]).values
    expected = np.array([scorewright.load(data).rules.infer(values) for data in alone.values()])
    points, matches = model.rules.infer_blocks(values)
    np.testing.assert_allclose(points, expected[:, 0], atol=1e-12)
    np.testing.assert_array_equal(matches, expected[:, 1])
    total = np.where(np.isnan(points).all(axis=0), np.nan, 500 + np.nansum(points, axis=0))
    np.testing.assert_allclose(model.rules.infer(values).fuzzy_output, total)
